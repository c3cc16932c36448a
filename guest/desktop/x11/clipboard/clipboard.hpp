#pragma once

#include "guest/core/server.hpp"
#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Owns X11's CLIPBOARD selection for the host, and serves the host's text to applications that paste.
class ClipboardOwner {
public:
    ClipboardOwner(Connection& x, Loop& loop);

    xcb_window_t window() const { return window_; }
    void write(std::string text);
    /// Carries out a ClearClipboard request.
    void clear(bool keep_written);

private:
    void serve(const xcb_selection_request_event_t& request);

    Connection& x_;
    xcb_window_t window_;
    std::string text_;
};

/// Fetches the CLIPBOARD selection from whichever application owns it.
class ClipboardReader {
public:
    ClipboardReader(Connection& x, Loop& loop);

    void read(const Responder& responder);

private:
    struct Transfer {
        Responder responder;
        std::string text;
        bool in_pieces = false;
        std::size_t steps = 0;
    };

    void handle(const xcb_generic_event_t& event);
    void take_piece(xcb_window_t window);
    void expect_progress(xcb_window_t window);
    void end(xcb_window_t window);

    Connection& x_;
    Loop& loop_;
    /// The reads in progress, by requesting window. Each read has its own window, so that a late answer
    /// cannot be mistaken for the answer to another read.
    std::map<xcb_window_t, Transfer> transfers_;
};

}  // namespace screenhost::guest::x11
