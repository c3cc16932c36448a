#pragma once

#include <functional>

#include <CLI/CLI.hpp>

namespace screenhost::cli {

/// All that a `main` does. `before` and `after` get the app on either side of adding the subcommands that
/// call a server.
int run_program(int argc, char** argv, const std::function<void(CLI::App&)>& before,
                const std::function<void(CLI::App&)>& after);

}  // namespace screenhost::cli
