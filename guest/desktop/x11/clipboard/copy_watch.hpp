#pragma once

#include "guest/core/server.hpp"
#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Tells the host whenever the CLIPBOARD selection changes owner. `own_window` is the window through which
/// this process owns the selection when it holds the host's text.
void report_copies(Connection& x, Loop& loop, Server& server, xcb_window_t own_window);

}  // namespace screenhost::guest::x11
