#pragma once

#include "guest/desktop/protocol.hpp"
#include "guest/windows/system.hpp"

namespace screenhost::guest {

/// Makes Windows send all input from devices to this window too, whichever window has the focus. Unlike a
/// hook, raw input delays nothing, and Windows does not turn it off when the guest is slow.
void ask_for_raw_input(HWND window);
/// Appends the input events in one WM_INPUT message to `arrivals`.
void read_raw_input(LPARAM message, std::vector<wire::desktop::Arrival>& arrivals);

}  // namespace screenhost::guest
