#pragma once

namespace screenhost::guest {

/// Runs the helper daemon, which serves the host's requests for commands and files, and keeps the desktop
/// process running. It has no orderly shutdown, and may be killed at any moment.
///
/// With `on_stdio`, it talks to the host over standard input and output, and starts no desktop process.
[[noreturn]] void run_daemon(bool on_stdio);

/// Makes Windows write its cached data to the drives.
void flush_drives();

}  // namespace screenhost::guest
