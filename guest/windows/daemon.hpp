#pragma once

namespace screenhost::guest {

/// Serves the host's commands and files, and keeps the desktop process running. The daemon ends only by
/// exiting the process, and may be killed at any moment.
///
/// With `on_stdio`, standard input and output are the port, and there is no desktop process.
[[noreturn]] void run_daemon(bool on_stdio);

/// Makes Windows write its cached data to the drives.
void flush_drives();

}  // namespace screenhost::guest
