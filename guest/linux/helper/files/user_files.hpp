#pragma once

#include "guest/core/file_system.hpp"
#include "guest/linux/helper/session.hpp"

namespace screenhost::guest {

/// Opens a file at an absolute path for reading, with the calling thread's rights.
std::unique_ptr<OpenFile> open_regular_file(const std::string& path);
wire::EntryType entry_type_of(mode_t mode);

/// Reads and writes the guest's files with the desktop user's rights.
class UserFiles final : public FileSystem {
public:
    explicit UserFiles(SessionFinder& sessions) : sessions_(sessions) {}

    std::unique_ptr<NewFile> create(const std::string& path, std::optional<std::uint32_t> mode) override;
    std::unique_ptr<OpenFile> open(const std::string& path) override;
    std::vector<wire::Entry> list(const std::string& path, const std::optional<wire::Entry>& after,
                                  std::size_t limit) override;

private:
    SessionFinder& sessions_;
};

}  // namespace screenhost::guest
