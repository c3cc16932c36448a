#pragma once

#include <array>

#include "common/system/fd.hpp"
#include "guest/core/file_system.hpp"
#include "guest/linux/helper/user.hpp"

namespace screenhost::guest {

/// Holds an upload, as a file that has no name until the commit. The file needs a temporary name for a moment
/// in the commit, and throughout if the file system lacks unnamed files. That name is noted, so that a later
/// daemon can remove the file.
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
    /// The block's first `held_` bytes are not written yet.
    std::unique_ptr<Block> block_ = std::make_unique_for_overwrite<Block>();
    std::size_t held_ = 0;
};

}  // namespace screenhost::guest
