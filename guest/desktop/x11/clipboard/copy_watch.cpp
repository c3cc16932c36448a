#include "guest/desktop/x11/clipboard/copy_watch.hpp"

#include <xcb/xfixes.h>

namespace screenhost::guest::x11 {

void report_copies(Connection& x, Loop& loop, Server& server, xcb_window_t own_window) {
    x.need(xcb_xfixes_query_version_reply, xcb_xfixes_query_version(x.get(), 4, 0));
    const int code =
        xcb_get_extension_data(x.get(), &xcb_xfixes_id)->first_event + XCB_XFIXES_SELECTION_NOTIFY;
    xcb_xfixes_select_selection_input(x.get(), own_window, x.atom("CLIPBOARD"),
                                      XCB_XFIXES_SELECTION_EVENT_MASK_SET_SELECTION_OWNER |
                                          XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_WINDOW_DESTROY |
                                          XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_CLIENT_CLOSE);
    loop.listen([&x, &server, code, own_window](const xcb_generic_event_t& event) {
        const auto* change = event_as<xcb_xfixes_selection_notify_event_t>(event, code);
        if (change == nullptr || change->window != own_window) {
            return;
        }
        if (change->owner == XCB_NONE || change->owner == own_window) {
            return server.push(ClipboardNews{.copied = false});
        }
        // A clipboard manager takes the selection over when the copying application ends. That is not a new
        // copy.
        if (change->owner != x.selection_owner("CLIPBOARD_MANAGER")) {
            server.push(ClipboardNews{.copied = true});
        }
    });
}

}  // namespace screenhost::guest::x11
