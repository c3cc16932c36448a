#include "guest/linux/helper/commands/command_service.hpp"

#include <sys/epoll.h>

#include "common/system/socket.hpp"
#include "guest/linux/helper/commands/cgroup.hpp"
#include "guest/linux/helper/places.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

void watch_readable(const Fd& events, int descriptor) {
    epoll_event event{.events = EPOLLIN, .data = {.fd = descriptor}};
    ::epoll_ctl(events.get(), EPOLL_CTL_ADD, descriptor, &event);
}

}  // namespace

CommandService::CommandService(Server& server, ChannelService& channels, SessionFinder& sessions,
                               std::string boot_id)
    : server_(server),
      sessions_(sessions),
      boot_id_(std::move(boot_id)),
      cgroups_(own_cgroups()),
      inputs_(server, channels),
      events_(checked(::epoll_create1(EPOLL_CLOEXEC), "Cannot watch for commands")) {
    ::unlink(places::daemon_socket);
    listener_ = listen_at(places::daemon_socket);
    watch_readable(events_, checked(listener_.get(), "Cannot listen for commands"));

    server.handle<wire::PrepareCommand>(
        [this](wire::PrepareCommand request) { return prepare(std::move(request)); });
    server.handle<wire::PrepareInput>([this](const wire::PrepareInput& request) {
        const std::lock_guard lock(mutex_);
        waiting_[request.id].input = request;
        return wire::Done{};
    });
    server.handle<wire::CloseCommandInput>([this](const auto& request) {
        close_input(request);
        return wire::Done{};
    });
    server.handle<wire::WithdrawCommand>([this](const auto& request) { return withdraw(request); });
    server.handle<wire::FollowCommand>([this](const auto& request) {
        follow(request);
        return wire::Done{};
    });
    server.handle<wire::AwaitCommandStop>([this](const auto& request) {
        const std::lock_guard lock(mutex_);
        if (Peer* peer = reach(request.id)) {
            peer->link.send(request);
        }
        return wire::Done{};
    });
    server.handle<wire::KillCommand>([this](const auto& request) {
        kill(request);
        return wire::Done{};
    });
    server.handle<wire::ForgetCommand>([this](const auto& request) {
        forget(request);
        return wire::Done{};
    });
    server.on_session([this](bool) {
        const std::lock_guard lock(mutex_);
        waiting_.clear();
        for (const auto& [id, wrapper] : wrappers_) {
            wrapper->link.send(HostLeft{});
        }
    });
    thread_ = std::jthread([this] { relay(); });
}

wire::Prepared CommandService::prepare(wire::PrepareCommand request) {
    wire::Prepared reply{{places::helper, "run", request.id}, boot_id_};
    UserSession session = sessions_.current();
    const std::lock_guard lock(mutex_);
    Waiting& command = waiting_[request.id];
    if (command.input) {
        reply.wrapper.emplace_back("--interactive");
    }
    command.session = std::move(session);
    command.pieces.push_back(std::move(request));
    return reply;
}

wire::Withdrawal CommandService::withdraw(const wire::WithdrawCommand& request) {
    const std::lock_guard lock(mutex_);
    if (waiting_.erase(request.id) != 0) {
        return {.in_time = true};
    }
    return {.in_time = request.boot_id == boot_id_ &&
                       ::access(places::command_socket(request.id).c_str(), F_OK) != 0};
}

void CommandService::follow(const wire::FollowCommand& request) {
    const std::lock_guard lock(mutex_);
    // If no wrapper has claimed the command yet, drop it. It is reported as lost below, so it must never run.
    const bool unclaimed = waiting_.erase(request.id) != 0;
    if (Peer* peer = unclaimed ? nullptr : reach(request.id)) {
        peer->link.send(request);
    } else {
        server_.push(wire::CommandNews{.id = request.id, .end = wire::CommandEnd{wire::Ending::Lost}});
    }
}

void CommandService::kill(const wire::KillCommand& request) {
    const std::lock_guard lock(mutex_);
    Peer* peer = waiting_.erase(request.id) != 0 ? nullptr : reach(request.id);
    if (peer != nullptr && !peer->link.send(request)) {
        throw wire::Refusal(wire::Fault::Unavailable, "The signal did not reach the command. Try again.");
    }
}

void CommandService::close_input(const wire::CloseCommandInput& request) {
    inputs_.close(request.id);
    const std::lock_guard lock(mutex_);
    if (Peer* peer = reach(request.id); peer != nullptr && !peer->link.send(request)) {
        throw wire::Refusal(wire::Fault::Unavailable, "The command's input could not be closed. Try again.");
    }
}

void CommandService::forget(const wire::ForgetCommand& request) {
    const std::lock_guard lock(mutex_);
    if (Peer* peer = waiting_.erase(request.id) != 0 ? nullptr : reach(request.id)) {
        peer->link.send(request);
        peer->link.hang_up();
        peer->id.clear();
        wrappers_.erase(request.id);
    }
    ::unlink(places::command_socket(request.id).c_str());
}

CommandService::Peer& CommandService::add_peer(Fd socket, const std::string& id) {
    const int descriptor = socket.get();
    watch_readable(events_, descriptor);
    return peers_.emplace(descriptor, Peer{WrapperLink(std::move(socket)), id}).first->second;
}

CommandService::Peer* CommandService::reach(const std::string& id) {
    if (const auto known = wrappers_.find(id); known != wrappers_.end()) {
        return known->second;
    }
    Fd socket = unix_socket(::connect, places::command_socket(id));
    return socket ? wrappers_[id] = &add_peer(std::move(socket), id) : nullptr;
}

void CommandService::relay() {
    for (;;) {
        epoll_event event{};
        if (::epoll_wait(events_.get(), &event, 1, -1) != 1) {
            continue;
        }
        const std::lock_guard lock(mutex_);
        const int descriptor = event.data.fd;
        if (descriptor != listener_.get()) {
            hear(peers_.at(descriptor));
        } else if (Fd socket{::accept4(descriptor, nullptr, nullptr, SOCK_CLOEXEC)}) {
            add_peer(std::move(socket), "");
        }
    }
}

void CommandService::hear(Peer& peer) {
    if (!peer.link.receive()) {
        if (wrappers_.erase(peer.id) != 0) {
            // The wrapper disconnected. An empty CommandNews makes the host send FollowCommand again, and
            // follow() then finds out whether the wrapper has died.
            server_.push(wire::CommandNews{.id = peer.id});
        }
        ::epoll_ctl(events_.get(), EPOLL_CTL_DEL, peer.link.descriptor(), nullptr);
        peers_.erase(peer.link.descriptor());
        return;
    }
    while (const auto frame = peer.link.next()) {
        if (frame->is<Claim>()) {
            grant(peer, frame->as<Claim>().id);
        } else if (frame->is<wire::CommandNews>()) {
            server_.push(frame->as<wire::CommandNews>());
        } else if (frame->is<wire::MemoryRanOut>()) {
            server_.push(frame->as<wire::MemoryRanOut>());
        }
    }
}

void CommandService::grant(Peer& peer, const std::string& id) {
    auto command = waiting_.extract(id);
    if (!command) {
        peer.link.hang_up();
        return;
    }
    peer.id = id;
    wrappers_[id] = &peer;
    if (const std::optional<wire::PrepareInput>& input = command.mapped().input) {
        peer.link.send(*input);
    }
    for (const wire::PrepareCommand& piece : command.mapped().pieces) {
        peer.link.send(piece);
    }
    peer.link.send(Launch{std::move(command.mapped().session), cgroups_});
    server_.push(wire::CommandClaimed{id});
}

}  // namespace screenhost::guest
