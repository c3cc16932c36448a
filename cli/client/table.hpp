#pragma once

#include <string>
#include <vector>

namespace screenhost::cli {

using Rows = std::vector<std::vector<std::string>>;

/// Prints rows in aligned columns. Control characters in a cell never reach the terminal.
void print_table(Rows rows);

}  // namespace screenhost::cli
