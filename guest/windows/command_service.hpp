#pragma once

#include "guest/core/channel_service.hpp"
#include "guest/windows/job.hpp"

namespace screenhost::guest {

/// Holds each command until qemu-ga runs claim_command() for it, then runs it on its own thread. If the
/// helper daemon exits, a command's processes keep running, but its output and exit code are lost.
class CommandService {
public:
    CommandService(Server& server, ChannelService& channels, std::string boot_id);
    ~CommandService();

private:
    class Run;

    void answer_input_requests(ChannelService& channels);
    /// Returns the command's Run, which is made if it is new.
    Run& prepared(const std::string& id);
    /// Throws if the command is unknown. Any thread may call this.
    std::shared_ptr<Run> find(const std::string& id);
    /// Returns the command's Run if the command has been claimed. Otherwise makes sure that it never starts,
    /// and returns null.
    Run* settle(const std::string& id);

    Server& server_;
    const std::string boot_id_;
    /// Only the server's thread changes the map, and so it needs the mutex only for that.
    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Run>> runs_;
};

/// Tells the helper daemon to start a prepared command. Runs in the process that qemu-ga starts for each
/// command. Returns false if the command was withdrawn.
bool claim_command(const std::wstring& id);

}  // namespace screenhost::guest
