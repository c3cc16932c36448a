#include "guest/desktop/x11/clipboard/paste_watch.hpp"

#include <utility>

namespace screenhost::guest::x11 {

PasteWatch::PasteWatch(Connection& x, Loop& loop, Applications& applications)
    : x_(x), applications_(applications) {
    loop.listen([this](const xcb_generic_event_t& event) {
        const auto* request = event_as<xcb_selection_request_event_t>(event, XCB_SELECTION_REQUEST);
        if (request == nullptr || !is_paste(*request)) {
            return;
        }
        ++fetches_;
        if (const std::optional<Responder> waiter = std::exchange(waiter_, std::nullopt)) {
            waiter->reply(wire::Done{});
        }
    });
}

void PasteWatch::await(const Responder& responder) {
    waiter_ = responder;
    fetches_ = 0;
}

bool PasteWatch::is_paste(const xcb_selection_request_event_t& request) {
    if (request.target != x_.atom("UTF8_STRING") && request.target != x_.atom("text/plain;charset=utf-8")) {
        return false;
    }
    // Finding the focus is a round trip to the X server, which also ensures that the pasted text reaches the
    // application before any later input.
    const xcb_window_t focused = applications_.find(Applications::Which::Focused);
    // Two windows belong to the same X client if their ids differ only in the bits of this mask.
    const std::uint32_t own_bits = xcb_get_setup(x_.get())->resource_id_mask;
    return focused == XCB_NONE || (focused | own_bits) == (request.requestor | own_bits);
}

}  // namespace screenhost::guest::x11
