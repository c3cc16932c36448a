#include "guest/desktop/x11/windows/window_changes.hpp"

#include <algorithm>
#include <array>

#include "guest/desktop/x11/windows/window_list.hpp"

namespace screenhost::guest::x11 {

WindowChanges::WindowChanges(Connection& x, Loop& loop, Server& server) : x_(x), server_(server) {
    loop.listen([this](const xcb_generic_event_t& event) {
        if (host_has_list_ && changes_list(event)) {
            push();
        }
    });
}

std::vector<wire::Window> WindowChanges::list() {
    // Subscribe before reading, so that no change falls between the two.
    constexpr std::uint32_t events = XCB_EVENT_MASK_PROPERTY_CHANGE;
    for (const xcb_window_t window : x_.list(x_.root(), "_NET_CLIENT_LIST_STACKING")) {
        xcb_change_window_attributes(x_.get(), window, XCB_CW_EVENT_MASK, &events);
    }
    host_has_list_ = true;
    return list_windows(x_);
}

void WindowChanges::push() {
    host_has_list_ = false;
    server_.push(wire::WindowsChanged{});
}

bool WindowChanges::changes_list(const xcb_generic_event_t& event) {
    if (const auto* change = event_as<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
        constexpr std::array listed{
            "_NET_ACTIVE_WINDOW", "_NET_CLIENT_LIST_STACKING", "_NET_WM_NAME", "WM_NAME",
            "_NET_WM_STATE",      "_NET_FRAME_EXTENTS",        "WM_CLASS"};
        return std::ranges::any_of(listed, [&](const char* name) { return x_.atom(name) == change->atom; });
    }
    return event_as<xcb_configure_notify_event_t>(event, XCB_CONFIGURE_NOTIFY) != nullptr;
}

}  // namespace screenhost::guest::x11
