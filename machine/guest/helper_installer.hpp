#pragma once

#include "common/shape.hpp"
#include "qmp/agent.hpp"

namespace screenhost::machine {

/// A hash of the helper's programs that this server carries.
const std::string& helper_version(Os os);

/// The program for Windows, and where it is once installed.
std::string_view windows_helper();
std::string windows_helper_path();

enum class IfRunning { Leave, Restart };

/// Sees to it that the guest runs this server's helper, sending the programs if it lacks them.
void install_helper(qmp::Agent& agent, Os os, IfRunning policy, const Budget& budget);

}  // namespace screenhost::machine
