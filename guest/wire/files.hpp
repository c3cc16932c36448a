#pragma once

#include "guest/wire/frame.hpp"

// These requests upload, download and list files. Each belongs to a transfer, whose id the host chooses. The
// requests of one transfer run in order, and different transfers run concurrently. A transfer lasts until
// CloseTransfer, or until the host's session ends.
namespace screenhost::wire {

using TransferId = std::uint64_t;

constexpr std::size_t max_piece = 256 << 10;
constexpr std::size_t max_listed = 1001;

struct OpenUpload {
    static constexpr Tag tag = 20;
    using Reply = Done;
    TransferId transfer = 0;
    std::string path;
    std::optional<std::uint32_t> mode;
};

struct WriteUpload {
    static constexpr Tag tag = 21;
    using Reply = Done;
    TransferId transfer = 0;
    std::string bytes;
};

/// Flushes an upload to disk, ahead of CommitUpload. This is the slow step, and it does not yet make the file
/// visible to the user.
struct SyncUpload {
    static constexpr Tag tag = 22;
    using Reply = Done;
    TransferId transfer = 0;
};

struct CommitUpload {
    static constexpr Tag tag = 23;
    /// The reply is the file's absolute path.
    using Reply = std::string;
    TransferId transfer = 0;
};

struct OpenDownload {
    static constexpr Tag tag = 24;
    /// The reply is the file's size.
    using Reply = std::uint64_t;
    TransferId transfer = 0;
    std::string path;
};

struct ReadDownload {
    static constexpr Tag tag = 25;
    /// The reply is shorter than `length` only at the end of the file.
    using Reply = std::string;
    TransferId transfer = 0;
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
};

enum class EntryType : std::uint8_t { File, Dir, Symlink, Other };

struct Entry {
    std::string name;
    EntryType type = EntryType::File;
    std::uint64_t size = 0;
    std::int64_t modified_ms = 0;
};

struct ListFolder {
    static constexpr Tag tag = 26;
    using Reply = std::vector<Entry>;
    TransferId transfer = 0;
    std::string path;
    std::optional<Entry> after;
    std::uint32_t limit = 0;
};

struct CloseTransfer {
    static constexpr Tag tag = 27;
    using Reply = Done;
    TransferId transfer = 0;
};

}  // namespace screenhost::wire
