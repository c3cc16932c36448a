#pragma once

#include <string>

namespace screenhost::guest {

/// qemu-ga runs this for each command. The wrapper claims the command from the daemon, starts it, and keeps
/// its output for whichever daemon asks. Once the command has started, the wrapper survives restarts of
/// qemu-ga and of the daemon.
int run_wrapper(const std::string& id);

}  // namespace screenhost::guest
