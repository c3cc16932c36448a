#pragma once

#include <CLI/CLI.hpp>

namespace screenhost::cli {

// Each adds its subcommands. A subcommand fails by throwing; CLI::RuntimeError sets the exit code alone.
void add_serve_command(CLI::App& app);
void add_credential_commands(CLI::App& app);
void add_image_commands(CLI::App& app);
void add_doctor_command(CLI::App& app);
void add_screen_commands(CLI::App& app);
void add_exec_command(CLI::App& app);
void add_copy_command(CLI::App& app);

const CLI::Option* add_screen_argument(CLI::App& command);

}  // namespace screenhost::cli
