#pragma once

#include <functional>

#include <CLI/CLI.hpp>

namespace screenhost::cli {

/// Does all the work of a `main`. `before` and `after` add subcommands around those that call a server.
int run_program(int argc, char** argv, const std::function<void(CLI::App&)>& before,
                const std::function<void(CLI::App&)>& after);

// Each function adds subcommands. A subcommand fails by throwing. CLI::RuntimeError only sets the exit code.
void add_serve_command(CLI::App& app);
void add_credential_commands(CLI::App& app);
void add_backup_commands(CLI::App& app);
void add_image_commands(CLI::App& app);
void add_doctor_command(CLI::App& app);
void add_screen_commands(CLI::App& app);
void add_save_commands(CLI::App& app);
void add_exec_command(CLI::App& app, std::vector<std::string> words);
void add_copy_command(CLI::App& app);
void add_mcp_command(CLI::App& app);
/// Adds `manual` and `completion`, which the package's build runs and --help does not list.
void add_package_commands(CLI::App& app);

/// Removes the words that follow the screen from the arguments of `exec`, and returns them.
std::vector<std::string> take_exec_words(std::vector<std::string>& arguments);

}  // namespace screenhost::cli
