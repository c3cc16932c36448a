#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/budget.hpp"
#include "common/names.hpp"

namespace screenhost::machine {

/// A file on its way into a guest. An upload that is never committed leaves no trace.
class Upload {
public:
    virtual ~Upload() = default;
    /// Blocks while the guest cannot keep up. A full disk throws NO_CAPACITY, here or from commit().
    virtual void write(std::string_view bytes, const Budget& budget) = 0;
    /// Atomically moves the file into place, and returns its absolute path.
    virtual std::string commit(const Budget& budget) = 0;
};

class Download {
public:
    virtual ~Download() = default;
    /// Returns the size that the file had when it was opened.
    virtual std::uint64_t size() const = 0;
    /// Limits read() to a range of the file. Call this only before the first read().
    virtual void select(std::uint64_t offset, std::uint64_t length) = 0;
    /// Returns the next piece, which is empty at the end. Throws if the file has become shorter.
    virtual std::string read(const Budget& budget) = 0;
};

enum class FileType { File, Dir, Symlink, Other };

constexpr auto names_of(FileType /*tag*/) {
    return make_names("file", "dir", "symlink", "other");
}

struct FileEntry {
    std::string name;
    FileType type = FileType::File;
    std::uint64_t size = 0;
    Time modified_at;
};

/// The guest's files, with the desktop user's rights. Relative paths start at that user's home.
/// Throws FILE_NOT_FOUND, PERMISSION_DENIED, or INVALID_ARGUMENT for a path of the wrong type.
class Files {
public:
    virtual ~Files() = default;
    /// Creates missing parent folders. With no mode, a replaced file keeps its mode and a new file gets 0644.
    virtual std::unique_ptr<Upload> upload(const std::string& path, std::optional<unsigned> mode,
                                           const Budget& budget) = 0;
    virtual std::unique_ptr<Download> download(const std::string& path, const Budget& budget) = 0;
    /// Returns up to `limit` entries that sort after `after`. The order is folders first, then by name.
    virtual std::vector<FileEntry> list(const std::string& path, const std::optional<FileEntry>& after,
                                        std::size_t limit, const Budget& budget) = 0;
};

}  // namespace screenhost::machine
