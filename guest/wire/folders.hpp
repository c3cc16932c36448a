#pragma once

#include "guest/wire/channels.hpp"
#include "guest/wire/files.hpp"

// These requests copy whole folders, and move, remove and describe files. Each opens a channel, so that it
// has a thread in the guest and can be stopped.
//
// On a channel, a folder is a series of items. Each is a 32-bit length, an encoded FolderItem, and `size`
// bytes of contents. The host converts the series to and from tar, so guests need no archive library.
namespace screenhost::wire {

constexpr std::size_t max_folder_items = 500'000;
constexpr std::size_t max_item_head = 16 << 10;

struct FolderItem {
    /// Relative to the folder, with '/' between the names. The folder itself has an empty path.
    std::string path;
    EntryType type = EntryType::File;
    std::uint32_t mode = 0;
    std::uint64_t size = 0;
    std::int64_t modified_ms = 0;
    /// What a symbolic link says. For a file, the path of an earlier item of which it is a hard link.
    std::string link;
};

/// Returns the item's length and the item, as they are sent.
inline std::string item_head(const FolderItem& item) {
    return encode(encode(item));
}

struct FolderTotals {
    std::uint64_t items = 0;
    std::uint64_t bytes = 0;
};

struct FolderSummary {
    FolderTotals totals;
    /// The mode of the folder itself.
    std::uint32_t mode = 0;
};

/// The guest sends the folder's contents: each folder is followed by its own, and names are in byte order.
struct PackFolder {
    static constexpr Tag tag = 36;
    using Reply = FolderSummary;
    ChannelId channel = 0;
    std::string path;
};

/// The host sends items, which the guest keeps out of sight until the host's direction ends. The guest then
/// sends the folder's absolute path, moves the items into place, and ends its direction.
struct UnpackFolder {
    static constexpr Tag tag = 37;
    using Reply = Done;
    ChannelId channel = 0;
    std::string path;
};

// In the replies to the next three requests, `path` is absolute.

struct DescribePath {
    static constexpr Tag tag = 38;
    using Reply = FolderItem;
    ChannelId channel = 0;
    std::string path;
};

struct MakeFolder {
    static constexpr Tag tag = 39;
    using Reply = FolderItem;
    ChannelId channel = 0;
    std::string path;
};

struct MovePath {
    static constexpr Tag tag = 40;
    using Reply = FolderItem;
    ChannelId channel = 0;
    std::string from;
    std::string to;
    bool overwrite = false;
};

struct RemovePath {
    static constexpr Tag tag = 41;
    using Reply = Done;
    ChannelId channel = 0;
    std::string path;
    bool recursive = false;
};

}  // namespace screenhost::wire
