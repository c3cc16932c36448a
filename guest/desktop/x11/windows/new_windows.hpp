#pragma once

#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Adjusts each window that opens. The window's program is no longer the first to be killed when memory runs
/// out, and the title bar does not claim that the window comes from another computer.
class NewWindows {
public:
    NewWindows(Connection& x, Loop& loop);

private:
    void look();
    void mark_as_local(xcb_window_t window, pid_t process);

    Connection& x_;
    xcb_window_t window_manager_ = XCB_NONE;
    std::vector<xcb_window_t> known_;
};

}  // namespace screenhost::guest::x11
