#pragma once

#include "guest/desktop/x11/connection.hpp"
#include "guest/wire/window_list.hpp"

// Windows as the window manager describes and moves them (EWMH).
namespace screenhost::guest::x11 {

/// The window by which the window manager is known, or none.
xcb_window_t window_manager_of(Connection& x);
/// The process that made a window; zero if that cannot be told.
pid_t process_of(Connection& x, xcb_window_t window);

std::vector<wire::Window> list_windows(Connection& x);
void arrange_window(Connection& x, const wire::ArrangeWindow& request);

}  // namespace screenhost::guest::x11
