#pragma once

#include "guest/core/server.hpp"
#include "guest/windows/job.hpp"

namespace screenhost::guest {

/// Holds commands until qemu-ga has claimed them, and runs each on a thread of its own. A command's processes
/// outlive the daemon, but the command's output and exit code are then lost.
class CommandService {
public:
    CommandService(Server& server, std::string boot_id);
    ~CommandService();

private:
    class Run;

    wire::Prepared prepare(const wire::PrepareCommand& request);
    /// Returns the command's run if it has been claimed. Otherwise withdraws the command for good, and
    /// returns null.
    Run* settle(const std::string& id);

    Server& server_;
    const std::string boot_id_;
    /// Only the server's thread uses the map.
    std::map<std::string, std::unique_ptr<Run>> runs_;
};

/// qemu-ga runs this for each command. Returns false if the command was withdrawn.
bool claim_command(const std::wstring& id);

}  // namespace screenhost::guest
