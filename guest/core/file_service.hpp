#pragma once

#include "guest/core/file_system.hpp"
#include "guest/core/server.hpp"

namespace screenhost::guest {

/// Answers the host's file requests. Each transfer has a thread, so a stuck disk delays only the transfers
/// that use it.
class FileService {
public:
    FileService(Server& server, FileSystem& files);
    ~FileService();

private:
    struct Transfer;
    struct Handles;

    template <typename Request, typename Work>
    void handle(Server& server, bool opens, Work work);
    Transfer& find(wire::TransferId id, bool opens);
    void close(wire::TransferId id);

    std::map<wire::TransferId, std::unique_ptr<Transfer>> open_;
    /// Closed transfers, kept until their threads finish. A thread may still be blocked in a system call.
    std::vector<std::unique_ptr<Transfer>> closed_;
};

}  // namespace screenhost::guest
