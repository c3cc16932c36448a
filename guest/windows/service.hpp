#pragma once

#include <filesystem>

namespace screenhost::guest {

/// Registers the program as the helper's service, which starts with Windows, and makes sure that the service
/// runs. Removes the folders of other versions.
void start_service(const std::filesystem::path& program, bool restart);
/// Copies the running program to its permanent path, and starts the service from there.
void install_service(const std::filesystem::path& program);

/// Runs `work` in a process that the service manager has started. The service stops when `work` returns.
void act_as_service(void (*work)());

}  // namespace screenhost::guest
