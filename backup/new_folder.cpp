#include "backup/new_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "common/chores.hpp"
#include "common/system/process.hpp"
#include "hypervisor/folders.hpp"
#include "store/store.hpp"

namespace screenhost::backup {
namespace fs = std::filesystem;
namespace {

/// Lists the folder without lost+found, so that the root of a new file system counts as empty.
std::vector<std::string> contents_of(const fs::path& folder) {
    std::vector<std::string> names = hypervisor::names_in(folder);
    std::erase(names, "lost+found");
    return names;
}

Error folder_in_use(const fs::path& path, const std::string& advice) {
    return {Code::InvalidArgument, fmt::format("'{}' is not an empty folder. {}", path.string(), advice)};
}

}  // namespace

void NewFolder::require_unused(const fs::path& path, const std::string& advice) {
    if (exists(path) && (!is_directory(path) || !contents_of(path).empty())) {
        throw folder_in_use(path, advice);
    }
}

NewFolder::NewFolder(fs::path path, const std::string& advice) : path_(std::move(path)) {
    require_unused(path_, advice);
    std::error_code error;
    made_ = create_directories(path_, error);
    if (error) {
        throw Error(Code::InvalidArgument,
                    fmt::format("Cannot make the folder '{}': {}.", path_.string(), error.message()));
    }
    std::optional<Fd> lock = store::lock_state_folder(path_);
    if (!lock || !contents_of(path_).empty()) {
        throw folder_in_use(path_, advice);
    }
    lock_ = std::move(*lock);
}

NewFolder::~NewFolder() {
    if (kept_) {
        return;
    }
    best_effort("remove the unfinished copy", [this] {
        for (const std::string& name : contents_of(path_)) {
            remove_all(path_ / name);
        }
        if (made_) {
            remove(path_);
        }
    });
}

void NewFolder::require_room(std::uint64_t bytes) const {
    if (const std::uintmax_t room = space(path_).available; room < bytes) {
        throw Error(
            Code::NoCapacity,
            fmt::format("'{}' has {} MiB free, and needs {} MiB. Free some space, or choose another folder.",
                        path_.string(), room >> 20, (bytes >> 20) + 1));
    }
}

void copy_sparse(const fs::path& from, const fs::path& to) {
    run_checked({"cp", "--sparse=always", "--no-preserve=mode", "--", from, to});
    permissions(to, fs::perms::owner_read | fs::perms::owner_write);
}

void flush_file_system(const fs::path& folder) {
    if (::syncfs(open_file(folder, O_RDONLY).get()) != 0) {
        throw errno_error("Cannot write '" + folder.string() + "'");
    }
}

}  // namespace screenhost::backup
