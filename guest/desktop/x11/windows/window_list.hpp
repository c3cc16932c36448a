#pragma once

#include "guest/desktop/x11/connection.hpp"
#include "guest/wire/window_list.hpp"

// These functions list and move windows through the window manager, by the EWMH standard.
namespace screenhost::guest::x11 {

/// Returns the window that identifies the window manager, or XCB_NONE.
xcb_window_t window_manager_of(Connection& x);
/// Returns the process that made a window, or zero if the X server cannot tell.
pid_t process_of(Connection& x, xcb_window_t window);

std::vector<wire::Window> list_windows(Connection& x);
void arrange_window(Connection& x, const wire::ArrangeWindow& request);

}  // namespace screenhost::guest::x11
