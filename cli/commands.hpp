#pragma once

#include <functional>

#include <CLI/CLI.hpp>

namespace screenhost::cli {

/// The body of main(). It adds the subcommands of `before`, those that call a server, then those of `after`.
int run_program(int argc, char** argv, const std::function<void(CLI::App&)>& before,
                const std::function<void(CLI::App&)>& after);

// Each function adds subcommands, which fail by throwing. CLI::RuntimeError sets the exit code silently.
void add_serve_command(CLI::App& app);
void add_credential_commands(CLI::App& app);
void add_backup_commands(CLI::App& app);
void add_image_commands(CLI::App& app);
void add_doctor_command(CLI::App& app);
void add_screen_commands(CLI::App& app);
void add_save_commands(CLI::App& app);
void add_exec_command(CLI::App& app, std::vector<std::string> words);
void add_shell_command(CLI::App& app, std::vector<std::string> words);
void add_copy_command(CLI::App& app);
void add_forward_command(CLI::App& app);
void add_port_commands(CLI::App& app);
void add_mcp_command(CLI::App& app);
/// Adds `manual` and `completion`, which the package's build runs and --help does not list.
void add_package_commands(CLI::App& app);

}  // namespace screenhost::cli
