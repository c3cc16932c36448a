#pragma once

#include <filesystem>
#include <string>

#include <CLI/CLI.hpp>

namespace screenhost::cli {

/// Names the environment variable that stands in for a flag: "--public-url" gives "SCREENHOST_PUBLIC_URL".
std::string variable_for(const std::string& flag);

/// Adds a flag that can also come from its SCREENHOST_* variable.
template <typename Value>
CLI::Option* add_setting(CLI::App& command, const std::string& flag, Value& value, const std::string& help) {
    return command.add_option(flag, value, help)->envname(variable_for(flag))->capture_default_str();
}

void add_config_option(CLI::App& command);
/// Takes from the --config file each flag that neither the command line nor a variable has set. The file can
/// have any setting of `serve`.
void apply_config_file(CLI::App& command, const CLI::App& serve);

void add_state_option(CLI::App& command, std::filesystem::path& folder);
void add_secrets_key_option(CLI::App& command, std::filesystem::path& file);
void add_images_option(CLI::App& command, std::filesystem::path& folder);

}  // namespace screenhost::cli
