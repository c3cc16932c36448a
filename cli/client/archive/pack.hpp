#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include <sys/stat.h>

#include "cli/client/archive/tally.hpp"
#include "common/system/fd.hpp"

struct archive;

namespace screenhost::cli {

/// Turns a local folder's contents into a tar stream, a piece at a time. Links are stored as links.
class FolderPacker {
public:
    /// Lists the folder, and throws if any part of it cannot be listed.
    explicit FolderPacker(std::filesystem::path folder);
    FolderPacker(const FolderPacker&) = delete;

    /// Sockets, pipes and devices, which the stream leaves out.
    const std::vector<std::filesystem::path>& skipped() const { return skipped_; }
    Tally total() const { return total_; }
    Tally done() const { return done_; }

    /// Fills the buffer with the next bytes of the stream, and returns their count, which is 0 at the end.
    std::size_t read(std::span<char> buffer);

private:
    struct Entry {
        /// Relative to the folder.
        std::filesystem::path name;
        struct stat status;
    };

    void begin_entry(const Entry& entry);
    void add_file_data();
    void check(bool succeeded) const;

    const std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::vector<std::filesystem::path> skipped_;
    Tally total_;
    Tally done_;

    /// The file of the last entry that was begun, and how much of it is left to read.
    Fd file_;
    std::size_t bytes_left_ = 0;
    bool has_ended_ = false;
    /// What libarchive has written and read() has not yet returned.
    std::string packed_;
    std::unique_ptr<archive, int (*)(archive*)> writer_;
};

}  // namespace screenhost::cli
