#pragma once

#include <string>

namespace screenhost::guest {

/// The main function of the wrapper process, which qemu-ga starts for each command. It claims the command
/// from the helper daemon, runs it, and keeps its output until a daemon asks for it. Once the command has
/// started, the wrapper survives restarts of qemu-ga and of the daemon.
int run_wrapper(const std::string& id, bool interactive);

}  // namespace screenhost::guest
