#pragma once

#include <thread>

#include "guest/linux/helper/commands/command_inputs.hpp"
#include "guest/linux/helper/commands/wrapper_link.hpp"

namespace screenhost::guest {

/// Holds each command until its wrapper process claims it, then relays messages between the wrapper and the
/// host. For a running command it keeps only a connection to the wrapper, and reconnects if needed.
class CommandService {
public:
    CommandService(Server& server, ChannelService& channels, SessionFinder& sessions, std::string boot_id);

private:
    struct Waiting {
        std::vector<wire::PrepareCommand> pieces;
        std::optional<wire::PrepareInput> input;
        UserSession session;
    };
    struct Peer {
        WrapperLink link;
        /// The command's id is empty until a new wrapper has made its claim.
        std::string id;
    };

    wire::Prepared prepare(wire::PrepareCommand request);
    wire::Withdrawal withdraw(const wire::WithdrawCommand& request);
    void follow(const wire::FollowCommand& request);
    void kill(const wire::KillCommand& request);
    void close_input(const wire::CloseCommandInput& request);
    void forget(const wire::ForgetCommand& request);

    Peer& add_peer(Fd socket, const std::string& id);
    /// Returns the connection to the command's wrapper, or null if no wrapper is alive.
    Peer* reach(const std::string& id);
    void relay();
    void hear(Peer& peer);
    void grant(Peer& peer, const std::string& id);

    Server& server_;
    SessionFinder& sessions_;
    const std::string boot_id_;
    const std::vector<std::string> cgroups_;
    CommandInputs inputs_;
    Fd listener_;
    Fd events_;

    std::mutex mutex_;
    std::map<std::string, Waiting> waiting_;
    /// The open connections, by socket descriptor. Only relay() removes entries.
    std::map<int, Peer> peers_;
    std::map<std::string, Peer*> wrappers_;
    std::jthread thread_;
};

}  // namespace screenhost::guest
