#include "guest/desktop/x11/input/shortcuts.hpp"

#include <utility>

namespace screenhost::guest::x11 {
namespace {

/// How long the window manager gets to grab its shortcuts again. xfwm4 first waits 250 ms for more changes.
constexpr auto regrab_delay = 300ms;
constexpr auto regrab_limit = 7s;

}  // namespace

Shortcuts::Shortcuts(Connection& x, Loop& loop)
    : x_(x), loop_(loop), window_(x.create_window(XCB_EVENT_MASK_PROPERTY_CHANGE)) {
    loop.listen([this](const xcb_generic_event_t& event) {
        const auto* change = event_as<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY);
        if (change != nullptr && change->window == window_ && on_answer_) {
            std::exchange(on_answer_, nullptr)();
        }
    });
}

void Shortcuts::await(Loop::Task then) {
    const auto changed_at = std::exchange(changed_at_, std::nullopt);
    if (!changed_at || std::chrono::steady_clock::now() > *changed_at + 2 * regrab_limit ||
        !x_.lists(x_.root(), "_NET_SUPPORTED", "_NET_REQUEST_FRAME_EXTENTS")) {
        then();
        return;
    }
    const Loop::Task once = [pending = std::make_shared<Loop::Task>(std::move(then))] {
        if (*pending) {
            std::exchange(*pending, nullptr)();
        }
    };
    loop_.post(once, regrab_limit);
    ask_window_manager(
        [this, once] { loop_.post([this, once] { ask_window_manager(once); }, regrab_delay); });
}

// _NET_REQUEST_FRAME_EXTENTS is used as a ping: it is the only request that a window manager answers without
// any visible effect.
void Shortcuts::ask_window_manager(Loop::Task then) {
    on_answer_ = std::move(then);
    x_.send_event(x_.root(),
                  xcb_client_message_event_t{.response_type = XCB_CLIENT_MESSAGE,
                                             .format = 32,
                                             .window = window_,
                                             .type = x_.atom("_NET_REQUEST_FRAME_EXTENTS")},
                  XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT);
}

}  // namespace screenhost::guest::x11
