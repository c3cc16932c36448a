#pragma once

#include <string>

namespace screenhost::guest {

/// What qemu-ga runs: claims a command from the daemon, starts it, and keeps its output for whichever
/// daemon asks. It needs neither qemu-ga nor that daemon once the command has started.
int run_wrapper(const std::string& id);

}  // namespace screenhost::guest
