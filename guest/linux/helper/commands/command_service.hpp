#pragma once

#include <thread>

#include "guest/core/server.hpp"
#include "guest/linux/helper/commands/channel.hpp"

namespace screenhost::guest {

/// Holds commands until their wrappers claim them, and relays between the wrappers and the host. It keeps
/// nothing of a running command but a connection, which it makes again when needed.
class CommandService {
public:
    CommandService(Server& server, SessionFinder& sessions, std::string boot_id);

private:
    struct Waiting {
        std::vector<wire::PrepareCommand> pieces;
        UserSession session;
    };
    struct Peer {
        Channel channel;
        /// Empty until a new wrapper has made its claim.
        std::string id;
    };

    wire::Prepared prepare(wire::PrepareCommand request);
    wire::Withdrawal withdraw(const wire::WithdrawCommand& request);
    void follow(const wire::FollowCommand& request);
    void kill(const wire::KillCommand& request);
    void forget(const wire::ForgetCommand& request);

    Peer& add_peer(Fd socket, const std::string& id);
    /// Null if the command has no living wrapper.
    Peer* reach(const std::string& id);
    void relay();
    void hear(Peer& peer);
    void grant(Peer& peer, const std::string& id);

    Server& server_;
    SessionFinder& sessions_;
    const std::string boot_id_;
    const std::vector<std::string> cgroups_;
    Fd listener_;
    Fd events_;

    std::mutex mutex_;
    std::map<std::string, Waiting> waiting_;
    /// By descriptor. Only relay() removes one.
    std::map<int, Peer> peers_;
    std::map<std::string, Peer*> wrappers_;
    std::jthread thread_;
};

}  // namespace screenhost::guest
