#include "hypervisor/folders.hpp"

#include <algorithm>

#include <sys/stat.h>

#include "common/error.hpp"

namespace screenhost::hypervisor {

void make_folder(const std::filesystem::path& folder, unsigned mode) {
    if ((::mkdir(folder.c_str(), mode) != 0 && errno != EEXIST) || ::chmod(folder.c_str(), mode) != 0) {
        throw errno_error("Cannot make the folder '" + folder.string() + "'");
    }
}

std::vector<std::string> names_in(const std::filesystem::path& folder) {
    std::error_code failure;
    const std::filesystem::directory_iterator entries(folder, failure);
    if (failure && failure != std::errc::no_such_file_or_directory && failure != std::errc::not_a_directory) {
        throw Error(Code::Internal, "Cannot list '" + folder.string() + "': " + failure.message());
    }
    std::vector<std::string> names;
    for (const auto& entry : entries) {
        names.push_back(entry.path().filename());
    }
    std::sort(names.begin(), names.end());
    return names;
}

}  // namespace screenhost::hypervisor
