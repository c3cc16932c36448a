#pragma once

#include <filesystem>

#include "common/system/fd.hpp"

namespace screenhost::backup {

/// A folder that is being filled. Unless keep() is called, the destructor removes all that was created.
class NewFolder {
public:
    /// Throws INVALID_ARGUMENT, with `advice`, if the folder has anything in it.
    static void require_unused(const std::filesystem::path& path, const std::string& advice);

    /// Makes the folder if need be, and locks it so that no server starts there.
    NewFolder(std::filesystem::path path, const std::string& advice);
    NewFolder(const NewFolder&) = delete;
    ~NewFolder();

    /// Throws NO_CAPACITY unless the folder's file system has this many bytes free.
    void require_room(std::uint64_t bytes) const;
    void keep() { kept_ = true; }

private:
    const std::filesystem::path path_;
    bool made_ = false;
    bool kept_ = false;
    Fd lock_;
};

/// Copies a file and keeps it sparse, since saved memory is mostly holes. Only the owner can read the copy.
void copy_sparse(const std::filesystem::path& from, const std::filesystem::path& to);

/// Flushes the folder's whole file system, which is quicker than flushing many small files one by one.
void flush_file_system(const std::filesystem::path& folder);

}  // namespace screenhost::backup
