#pragma once

namespace screenhost::guest {

/// Runs the desktop process for as long as one Windows session lasts. With `on_stdio`, standard input and
/// output are the port.
[[noreturn]] void run_desktop(bool on_stdio);

}  // namespace screenhost::guest
