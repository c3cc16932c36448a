#pragma once

namespace screenhost::guest {

/// Serves the host's commands and files, and keeps the desktop process running. It ends only by
/// exiting the process, and may be killed at any moment.
[[noreturn]] void run_daemon();

}  // namespace screenhost::guest
