#pragma once

#include <filesystem>

#include "common/system/fd.hpp"

namespace screenhost::backup {

/// A folder that is being filled. Unless it is kept, it goes back to being empty, or absent.
class NewFolder {
public:
    /// Throws INVALID_ARGUMENT, with `advice`, if it has anything in it.
    static void require_unused(const std::filesystem::path& path, const std::string& advice);

    /// Also locks it, so that no server starts in it.
    NewFolder(std::filesystem::path path, const std::string& advice);
    NewFolder(const NewFolder&) = delete;
    ~NewFolder();

    /// Throws NO_CAPACITY.
    void require_room(std::uint64_t bytes) const;
    void keep() { kept_ = true; }

private:
    const std::filesystem::path path_;
    bool made_ = false;
    bool kept_ = false;
    Fd lock_;
};

/// Keeps its holes, as most of a saved memory is one. Only the owner can read the copy.
void copy_sparse(const std::filesystem::path& from, const std::filesystem::path& to);

/// Everything on the folder's file system, which is quicker than each of many small files.
void flush_file_system(const std::filesystem::path& folder);

}  // namespace screenhost::backup
