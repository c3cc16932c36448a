#include "guest/desktop/x11/state_watch.hpp"

#include <sys/socket.h>

namespace screenhost::guest::x11 {
namespace {

std::uint32_t server_process(const Connection& x) {
    ucred peer{};
    socklen_t size = sizeof peer;
    ::getsockopt(xcb_get_file_descriptor(x.get()), SOL_SOCKET, SO_PEERCRED, &peer, &size);
    return peer.pid;
}

}  // namespace

StateWatch::StateWatch(Connection& x, Loop& loop, Server& server, const StatusWatch& status)
    : loop_(loop),
      server_(server),
      status_(status),
      window_manager_(x, loop),
      state_{.x_server = server_process(x)} {
    loop.post([this] { beat(); });
}

void StateWatch::push() {
    server_.push(state_);
}

void StateWatch::beat() {
    loop_.post([this] { beat(); }, heartbeat);
    // Report a hang only while X has the tablet. When a text console is active, clicks do not go through the
    // window manager, so a hang does not matter.
    const bool hung = window_manager_.check_hung() && status_.devices().tablet != 0;
    if (std::exchange(state_.window_manager_hung, hung) != hung) {
        push();
    }
}

}  // namespace screenhost::guest::x11
