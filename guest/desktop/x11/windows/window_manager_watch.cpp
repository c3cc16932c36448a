#include "guest/desktop/x11/windows/window_manager_watch.hpp"

#include "guest/desktop/x11/windows/window_list.hpp"
#include "guest/linux/processes.hpp"

namespace screenhost::guest::x11 {
namespace {

constexpr std::uint32_t beats_between_probes = 2s / heartbeat;
constexpr int beats_until_hung = 8s / heartbeat;

}  // namespace

WindowManagerWatch::WindowManagerWatch(Connection& x, Loop& loop)
    : x_(x), window_(x.create_window(XCB_EVENT_MASK_STRUCTURE_NOTIFY)) {
    loop.listen([this](const xcb_generic_event_t& event) {
        const auto* moved = event_as<xcb_configure_notify_event_t>(event, XCB_CONFIGURE_NOTIFY);
        if (moved != nullptr && moved->window == window_) {
            silent_beats_.reset();
        }
    });
}

bool WindowManagerWatch::check_hung() {
    if (silent_beats_) {
        ++*silent_beats_;
    }
    // Probe again even if the last probe is unanswered, since it is lost if the window manager exits.
    if (beats_++ % beats_between_probes == 0) {
        manager_ = process_of(x_, window_manager_of(x_));
        // Use a new position each time, since the X server reports a move only if the position changes.
        const std::uint32_t place = beats_ % 1000;
        xcb_configure_window(x_.get(), window_, XCB_CONFIG_WINDOW_X, &place);
        silent_beats_ = silent_beats_.value_or(0);
    }
    return silent_beats_ >= beats_until_hung || is_stopped(manager_);
}

}  // namespace screenhost::guest::x11
