#pragma once

#include <CLI/CLI.hpp>

namespace screenhost::cli {

// Each adds its subcommands. A subcommand fails by throwing; CLI::RuntimeError sets the exit code alone.

}  // namespace screenhost::cli
