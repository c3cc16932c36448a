#pragma once

namespace screenhost::guest::x11 {

/// Makes XFCE's panel show the new time whenever the guest's clock is set, as happens when a VM is restored
/// from saved state. Blocks forever, unless it cannot watch the clock.
void keep_panel_clock_current();

}  // namespace screenhost::guest::x11
