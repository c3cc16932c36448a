#include "guest/desktop/x11/clipboard/clipboard.hpp"

#include <algorithm>
#include <array>

namespace screenhost::guest::x11 {
namespace {

constexpr auto owner_patience = 8s;

}  // namespace

ClipboardOwner::ClipboardOwner(Connection& x, Loop& loop) : x_(x), window_(x.create_window(0)) {
    loop.listen([this](const xcb_generic_event_t& event) {
        if (const auto* request = event_as<xcb_selection_request_event_t>(event, XCB_SELECTION_REQUEST)) {
            serve(*request);
        }
    });
}

void ClipboardOwner::write(std::string text) {
    text_ = std::move(text);
    x_.confirm(xcb_set_selection_owner_checked(x_.get(), text_.empty() ? XCB_NONE : window_,
                                               x_.atom("CLIPBOARD"), XCB_CURRENT_TIME),
               "hand over the clipboard");
}

// Text that an application copied is always cleared, since some applications change their clipboard content
// without telling the X server. The selections are set even if they are already as wanted: that updates their
// timestamps, so the X server rejects a late copy caused by an earlier key press.
void ClipboardOwner::clear(bool keep_written) {
    for (const xcb_atom_t selection : {XCB_ATOM_PRIMARY, XCB_ATOM_SECONDARY}) {
        xcb_set_selection_owner(x_.get(), XCB_NONE, selection, XCB_CURRENT_TIME);
    }
    // Clear the cut buffer too, since xterm copies each selection into it.
    xcb_delete_property(x_.get(), x_.root(), XCB_ATOM_CUT_BUFFER0);
    write(keep_written && x_.selection_owner("CLIPBOARD") == window_ ? text_ : std::string());
}

void ClipboardOwner::serve(const xcb_selection_request_event_t& request) {
    const std::array targets{x_.atom("TARGETS"), x_.atom("UTF8_STRING"), x_.atom("text/plain;charset=utf-8")};
    // Very old clients name no property, and expect the answer under the target's name.
    xcb_atom_t property = request.property != XCB_NONE ? request.property : request.target;
    const bool wants_text = std::find(targets.begin() + 1, targets.end(), request.target) != targets.end();
    if (wants_text) {
        // Send the text whole. With X's BIG-REQUESTS extension, even the longest text fits in one request.
        xcb_change_property(x_.get(), XCB_PROP_MODE_REPLACE, request.requestor, property, request.target, 8,
                            text_.size(), text_.data());
    } else if (request.target == targets[0]) {
        xcb_change_property(x_.get(), XCB_PROP_MODE_REPLACE, request.requestor, property, XCB_ATOM_ATOM, 32,
                            targets.size(), targets.data());
    } else {
        property = XCB_NONE;
    }
    x_.send_event(request.requestor, xcb_selection_notify_event_t{.response_type = XCB_SELECTION_NOTIFY,
                                                                  .time = request.time,
                                                                  .requestor = request.requestor,
                                                                  .selection = request.selection,
                                                                  .target = request.target,
                                                                  .property = property});
}

ClipboardReader::ClipboardReader(Connection& x, Loop& loop) : x_(x), loop_(loop) {
    loop.listen([this](const xcb_generic_event_t& event) { handle(event); });
}

void ClipboardReader::read(const Responder& responder) {
    const xcb_window_t window = x_.create_window(XCB_EVENT_MASK_PROPERTY_CHANGE);
    transfers_.emplace(window, Transfer{responder});
    xcb_convert_selection(x_.get(), window, x_.atom("CLIPBOARD"), x_.atom("UTF8_STRING"),
                          x_.atom("CLIPBOARD"), XCB_CURRENT_TIME);
    expect_progress(window);
}

void ClipboardReader::handle(const xcb_generic_event_t& event) {
    const auto* answer = event_as<xcb_selection_notify_event_t>(event, XCB_SELECTION_NOTIFY);
    const auto* change = event_as<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY);
    if (answer != nullptr && transfers_.contains(answer->requestor)) {
        // If no owner has text, the property does not exist, and so reads as empty.
        take_piece(answer->requestor);
    } else if (change != nullptr && change->state == XCB_PROPERTY_NEW_VALUE &&
               transfers_.contains(change->window) && transfers_.at(change->window).in_pieces) {
        take_piece(change->window);
    }
}

// Reads the next piece of the text and deletes the property, which tells the owner to send another piece.
void ClipboardReader::take_piece(xcb_window_t window) {
    Transfer& transfer = transfers_.at(window);
    const auto piece =
        x_.need(xcb_get_property_reply, xcb_get_property(x_.get(), 1, window, x_.atom("CLIPBOARD"),
                                                         XCB_ATOM_ANY, 0, max_clipboard_bytes / 4));
    const auto size = static_cast<std::size_t>(xcb_get_property_value_length(piece.get()));
    if (piece->type == x_.atom("INCR")) {
        transfer.in_pieces = true;
    } else {
        transfer.text.append(static_cast<const char*>(xcb_get_property_value(piece.get())),
                             std::min(size, max_clipboard_bytes - transfer.text.size()));
        // Pieces past the limit are fetched too, since some owners serve nobody else until the transfer has
        // finished.
        if (!transfer.in_pieces || size == 0) {
            transfer.responder.reply(transfer.text);
            end(window);
            return;
        }
        if (piece->bytes_after != 0) {
            xcb_delete_property(x_.get(), window, x_.atom("CLIPBOARD"));
        }
    }
    expect_progress(window);
}

void ClipboardReader::expect_progress(xcb_window_t window) {
    loop_.post(
        [this, window, steps = ++transfers_.at(window).steps] {
            if (const auto found = transfers_.find(window);
                found != transfers_.end() && found->second.steps == steps) {
                found->second.responder.fail(
                    std::runtime_error("The application that owns the clipboard does not answer. Try again "
                                       "once it responds, or copy the text again."));
                end(window);
            }
        },
        owner_patience);
}

void ClipboardReader::end(xcb_window_t window) {
    transfers_.erase(window);
    xcb_destroy_window(x_.get(), window);
}

}  // namespace screenhost::guest::x11
