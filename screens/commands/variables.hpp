#pragma once

#include <string>

#include "common/shape.hpp"

// The names in a command's environment.
namespace screenhost::screens {

bool is_variable_name(const std::string& name);

/// Whether commands depend on the variable that the system gives this name, so that another value would break
/// them.
bool is_system_variable(const std::string& name, Os os);

}  // namespace screenhost::screens
