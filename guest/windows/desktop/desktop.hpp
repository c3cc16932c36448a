#pragma once

namespace screenhost::guest {

/// Runs the desktop process, which serves the host's requests about input, the clipboard and windows for one
/// Windows session. With `on_stdio`, it talks to the host over standard input and output.
[[noreturn]] void run_desktop(bool on_stdio);

}  // namespace screenhost::guest
