#include "guest/desktop/x11/windows/window_list.hpp"

#include <algorithm>
#include <array>

#include <xcb/res.h>

#include "guest/linux/text.hpp"

namespace screenhost::guest::x11 {
namespace {

/// Returns the widths of the frame's left, right, top and bottom edges.
std::array<int, 4> frame_widths(Connection& x, xcb_window_t window) {
    std::array<int, 4> widths{};
    const std::vector<std::uint32_t> given = x.list(window, "_NET_FRAME_EXTENTS");
    std::copy_n(given.begin(), std::min(given.size(), widths.size()), widths.begin());
    return widths;
}

std::optional<wire::Window> describe_window(Connection& x, xcb_window_t id) {
    const auto size = x.ask(xcb_get_geometry_reply, xcb_get_geometry(x.get(), id));
    const auto place =
        x.ask(xcb_translate_coordinates_reply, xcb_translate_coordinates(x.get(), id, x.root(), 0, 0));
    if (!size || !place) {
        return std::nullopt;
    }
    const auto [left, right, top, bottom] = frame_widths(x, id);
    wire::Window window{.id = id,
                        .title = x.property(id, "_NET_WM_NAME"),
                        .box = {place->dst_x - left, place->dst_y - top, place->dst_x + size->width + right,
                                place->dst_y + size->height + bottom}};
    if (window.title.empty()) {
        window.title = as_utf8(x.property(id, "WM_NAME"));
    }
    window.title.resize(std::min<std::size_t>(window.title.size(), 800));
    const std::string names = x.property(id, "WM_CLASS");
    window.app = as_utf8(names.c_str() + (names.find('\0') + 1)).substr(0, 400);
    window.pid = process_of(x, id);

    for (const xcb_atom_t state : x.list(id, "_NET_WM_STATE")) {
        if (state == x.atom("_NET_WM_STATE_HIDDEN")) {
            window.state = wire::WindowState::Minimized;
            break;
        }
        if (state == x.atom("_NET_WM_STATE_FULLSCREEN")) {
            window.state = wire::WindowState::Fullscreen;
        } else if (state == x.atom("_NET_WM_STATE_MAXIMIZED_HORZ") &&
                   window.state == wire::WindowState::Normal) {
            window.state = wire::WindowState::Maximized;
        }
    }
    for (const xcb_atom_t type : x.list(id, "_NET_WM_WINDOW_TYPE")) {
        window.ordinary &= type != x.atom("_NET_WM_WINDOW_TYPE_DOCK") &&
                           type != x.atom("_NET_WM_WINDOW_TYPE_DESKTOP") &&
                           type != x.atom("_NET_WM_WINDOW_TYPE_SPLASH");
    }
    return window;
}

}  // namespace

xcb_window_t window_manager_of(Connection& x) {
    const std::vector<std::uint32_t> named = x.list(x.root(), "_NET_SUPPORTING_WM_CHECK");
    return named.empty() ? XCB_NONE : named.front();
}

// Asks the X server instead of reading _NET_WM_PID, which old programs lack and sandboxed programs get wrong.
pid_t process_of(Connection& x, xcb_window_t window) {
    if (window == XCB_NONE || xcb_get_extension_data(x.get(), &xcb_res_id)->present == 0) {
        return 0;
    }
    const xcb_res_client_id_spec_t wanted{window, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID};
    const auto reply = x.ask(xcb_res_query_client_ids_reply, xcb_res_query_client_ids(x.get(), 1, &wanted));
    if (!reply || reply->num_ids == 0) {
        return 0;
    }
    return static_cast<pid_t>(
        *xcb_res_client_id_value_value(xcb_res_query_client_ids_ids_iterator(reply.get()).data));
}

std::vector<wire::Window> list_windows(Connection& x) {
    const std::vector<std::uint32_t> active = x.list(x.root(), "_NET_ACTIVE_WINDOW");
    const std::vector<std::uint32_t> stack = x.list(x.root(), "_NET_CLIENT_LIST_STACKING");
    std::vector<wire::Window> windows;
    for (auto id = stack.rbegin(); id != stack.rend() && windows.size() < wire::max_windows; ++id) {
        if (std::optional<wire::Window> window = describe_window(x, *id)) {
            window->active = !active.empty() && active.front() == *id;
            windows.push_back(std::move(*window));
        }
    }
    return windows;
}

void arrange_window(Connection& x, const wire::ArrangeWindow& request) {
    // Mark the requests as coming from a pager (a desktop switcher). A window manager always obeys those, but
    // may ignore requests from an application.
    constexpr std::uint32_t from_a_pager = 2;
    const auto ask = [&](const char* what, std::array<std::uint32_t, 5> data) {
        xcb_client_message_event_t message{
            .response_type = XCB_CLIENT_MESSAGE, .format = 32, .window = request.id, .type = x.atom(what)};
        std::copy(data.begin(), data.end(), message.data.data32);
        x.send_event(x.root(), message,
                     XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT | XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY);
    };
    const auto focus = [&] { ask("_NET_ACTIVE_WINDOW", {from_a_pager}); };
    const auto set_maximized = [&](std::uint32_t wanted) {
        ask("_NET_WM_STATE", {0, x.atom("_NET_WM_STATE_FULLSCREEN"), 0, from_a_pager});
        ask("_NET_WM_STATE", {wanted, x.atom("_NET_WM_STATE_MAXIMIZED_HORZ"),
                              x.atom("_NET_WM_STATE_MAXIMIZED_VERT"), from_a_pager});
    };
    using enum wire::ArrangeWindow::Verb;
    switch (request.verb) {
        case Focus:
            return focus();
        case Close:
            return ask("_NET_CLOSE_WINDOW", {XCB_CURRENT_TIME, from_a_pager});
        case Minimize:
            return ask("WM_CHANGE_STATE", {3});
        case Maximize:
        case Restore:
            focus();
            return set_maximized(request.verb == Maximize ? 1 : 0);
        case Place:
            set_maximized(0);
            const auto [left, right, top, bottom] = frame_widths(x, request.id);
            constexpr std::uint32_t all_four = 0xf00;
            const auto word = [](int number) { return static_cast<std::uint32_t>(number); };
            return ask("_NET_MOVERESIZE_WINDOW",
                       {XCB_GRAVITY_NORTH_WEST | all_four | from_a_pager << 12, word(request.box.x0),
                        word(request.box.y0), word(std::max(1, request.box.width() - left - right)),
                        word(std::max(1, request.box.height() - top - bottom))});
    }
}

}  // namespace screenhost::guest::x11
