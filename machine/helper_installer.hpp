#pragma once

#include "qmp/agent.hpp"

namespace screenhost::machine {

/// A hash of the helper's programs that this server carries.
const std::string& helper_version();

enum class IfRunning { Leave, Restart };

/// Sees to it that the guest runs this server's helper, sending the programs if it lacks them.
void install_helper(qmp::Agent& agent, IfRunning policy, const Budget& budget);

}  // namespace screenhost::machine
