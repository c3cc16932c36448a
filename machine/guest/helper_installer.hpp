#pragma once

#include "common/shape.hpp"
#include "qmp/agent.hpp"

namespace screenhost::machine {

/// Returns a hash of the helper programs that this server carries.
const std::string& helper_version(Os os);

/// These return the helper program for Windows, and the path at which it is installed in a guest.
std::string_view windows_helper();
std::string windows_helper_path();

enum class IfRunning { Leave, Restart };

/// Makes sure that the guest runs this server's helper, and sends the programs if the guest lacks them.
void install_helper(qmp::Agent& agent, Os os, IfRunning policy, const Budget& budget);

}  // namespace screenhost::machine
