#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <sys/stat.h>

#include "common/error.hpp"

namespace screenhost::hypervisor {

/// Makes a folder unless it exists, and gives it exactly this mode. Its parent must exist.
inline void make_folder(const std::filesystem::path& folder, unsigned mode) {
    if ((::mkdir(folder.c_str(), mode) != 0 && errno != EEXIST) || ::chmod(folder.c_str(), mode) != 0) {
        throw errno_error("Cannot make the folder '" + folder.string() + "'");
    }
}

/// Returns the sorted names in a folder, or none if there is no such folder.
inline std::vector<std::string> names_in(const std::filesystem::path& folder) {
    std::error_code failure;
    const std::filesystem::directory_iterator entries(folder, failure);
    if (failure && failure != std::errc::no_such_file_or_directory && failure != std::errc::not_a_directory) {
        throw Error(Code::Internal, "Cannot list '" + folder.string() + "': " + failure.message());
    }
    std::vector<std::string> names;
    for (const auto& entry : entries) {
        names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace screenhost::hypervisor
