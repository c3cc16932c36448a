#pragma once

#include <atomic>

#include "guest/wire/files.hpp"
#include "machine/files.hpp"
#include "machine/guest/link.hpp"

namespace screenhost::machine {

/// Moves files through the helper program in the guest. A transfer buffers about 2 MiB, whatever its size.
class GuestFiles final : public Files {
public:
    /// Each transfer keeps the link alive, and so may outlive this object.
    explicit GuestFiles(std::shared_ptr<Link> link) : link_(std::move(link)) {}

    std::unique_ptr<Upload> upload(const std::string& path, std::optional<unsigned> mode,
                                   const Budget& budget) override;
    std::unique_ptr<Download> download(const std::string& path, const Budget& budget) override;
    std::vector<FileEntry> list(const std::string& path, const std::optional<FileEntry>& after,
                                std::size_t limit, const Budget& budget) override;

private:
    std::shared_ptr<Link> link_;
    std::atomic<wire::TransferId> last_transfer_ = 0;
};

}  // namespace screenhost::machine
