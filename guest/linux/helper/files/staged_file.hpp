#pragma once

#include <array>

#include "common/system/fd.hpp"
#include "guest/core/file_system.hpp"
#include "guest/linux/helper/user.hpp"

namespace screenhost::guest {

/// Holds an upload in an unnamed file (O_TMPFILE) until commit(). The file has a temporary name briefly
/// during the commit, or all along if the file system lacks O_TMPFILE. That name is recorded in
/// `places::scraps`, so that if the daemon is killed, the next one can remove the file.
class StagedFile final : public NewFile {
public:
    /// The path must be absolute.
    StagedFile(User user, const std::string& path, std::optional<std::uint32_t> mode);
    ~StagedFile() override;

    void write(std::string_view bytes) override;
    void sync() override;
    std::string commit() override;

    /// Removes the temporary files of a daemon that was killed.
    static void sweep();

private:
    struct alignas(4096) Block : std::array<char, 1 << 20> {};

    void write_block();
    void inspect_target(std::optional<std::uint32_t> mode);
    void put_in_place();
    void require(bool succeeded) const;

    User user_;
    std::string target_;
    mode_t mode_ = 0644;
    std::optional<gid_t> group_;
    std::string scrap_;
    std::string note_;
    Fd file_;
    bool named_ = false;
    /// The write buffer. Its first `held_` bytes have not been written to the file yet.
    std::unique_ptr<Block> block_ = std::make_unique_for_overwrite<Block>();
    std::size_t held_ = 0;
};

}  // namespace screenhost::guest
