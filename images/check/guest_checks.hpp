#pragma once

#include "machine/machine.hpp"

namespace screenhost::images {

/// Runs one check, which returns what it found, or throws what went wrong.
using CheckRunner = std::function<void(const char* name, const std::function<std::string()>& check)>;

/// Passes each of the checks that `image check` makes on a running guest to `run`, in order.
void check_guest(machine::Machine& machine, Os os, const std::stop_token& stop, const CheckRunner& run);

std::string hostname_of(machine::Machine& machine, const std::stop_token& stop);

}  // namespace screenhost::images
