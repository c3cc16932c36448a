#include "guest/desktop/x11/state_watch.hpp"

#include <sys/socket.h>
#include <xcb/randr.h>

#include "guest/desktop/x11/projection.hpp"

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
    : x_(x),
      loop_(loop),
      server_(server),
      status_(status),
      window_manager_(x, loop),
      known_{.x_server = server_process(x)} {
    if (const std::optional<std::uint8_t> first_event = select_projection_events(x)) {
        known_.projection = read_projection(x);
        loop.listen([this, first = *first_event](const xcb_generic_event_t& event) {
            if (event.response_type == first + XCB_RANDR_SCREEN_CHANGE_NOTIFY ||
                event.response_type == first + XCB_RANDR_NOTIFY) {
                known_.projection = read_projection(x_);
                push_if_changed();
            }
        });
    }
    loop.post([this] { beat(); });
}

void StateWatch::push() {
    pushed_ = state();
    server_.push(pushed_);
}

wire::DesktopState StateWatch::state() const {
    // A text console that has taken the devices has the display too.
    return status_.devices().tablet != 0 ? known_ : wire::DesktopState{.x_server = known_.x_server};
}

void StateWatch::push_if_changed() {
    if (state() != pushed_) {
        push();
    }
}

void StateWatch::beat() {
    loop_.post([this] { beat(); }, heartbeat);
    known_.window_manager_hung = window_manager_.check_hung();
    push_if_changed();
}

}  // namespace screenhost::guest::x11
