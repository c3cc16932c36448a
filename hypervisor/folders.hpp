#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace screenhost::hypervisor {

/// Makes a folder whose parent exists, or finds it there, and gives it exactly this mode.
void make_folder(const std::filesystem::path& folder, unsigned mode);

/// The names in a folder, sorted. None if there is no such folder.
std::vector<std::string> names_in(const std::filesystem::path& folder);

}  // namespace screenhost::hypervisor
