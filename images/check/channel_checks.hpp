#pragma once

#include "machine/machine.hpp"

// The checks of what travels on channels. Each returns what it found, or throws what went wrong.
namespace screenhost::images {

std::string check_terminal(machine::Machine& machine, Os os, const Budget& budget);
std::string check_folder(machine::Machine& machine, const Budget& budget);
/// Connects to the debugging port of a browser that is running.
void check_connection(machine::Machine& machine, const Budget& budget);

}  // namespace screenhost::images
