#pragma once

#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Makes two adjustments for each new window. It lowers the program's OOM score, so that it is not killed
/// first when memory runs out. It also stops the title bar from labelling a local window as remote.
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
