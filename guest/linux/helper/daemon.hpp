#pragma once

namespace screenhost::guest {

/// Runs the helper daemon, which serves the host's requests for commands, files and application launches, and
/// keeps screenhost-desktop running. It has no orderly shutdown, and may be killed at any moment.
///
/// With `on_stdin`, it talks to the host over the socket on standard input, does not start
/// screenhost-desktop, and does not tune the system.
[[noreturn]] void run_daemon(bool on_stdin);

}  // namespace screenhost::guest
