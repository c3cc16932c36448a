#pragma once

namespace screenhost::guest {

/// Serves the host's commands, files and launches, and keeps the desktop process running. The daemon ends
/// only by exiting the process, and may be killed at any moment.
///
/// With `on_stdin`, the port is the socket on standard input, there is no desktop process, and the rest of
/// the system is left alone.
[[noreturn]] void run_daemon(bool on_stdin);

}  // namespace screenhost::guest
