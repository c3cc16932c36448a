#pragma once

#include <functional>

#include "guest/core/file_system.hpp"
#include "guest/wire/folders.hpp"

namespace screenhost::guest {

/// The single steps of work on folders, which each platform implements. The thread that has made the object
/// has the desktop user's rights until it is destroyed. Every method throws wire::Refusal when it fails.
///
/// Paths are absolute, and have '/' between names on every platform.
class UserDisk {
public:
    enum class Links { Follow, Describe };
    enum class Right { Read, Write };
    enum class IfTaken { Refuse, Replace };

    /// Tells a file from every other, whichever path leads to it.
    struct Identity {
        std::uint64_t volume = 0;
        std::uint64_t file = 0;
        bool operator==(const Identity&) const = default;
    };

    virtual ~UserDisk() = default;

    /// Makes a caller's path absolute. A relative one starts at the user's home.
    virtual std::string absolute(const std::string& path) = 0;
    /// Returns a path as the platform writes it, for a reply.
    virtual std::string native(const std::string& path) = 0;
    /// Throws unless the platform reads a FolderItem's path as the names between its slashes.
    virtual void check_item_path(const std::string& path) = 0;

    /// Returns nothing if the path does not exist. The item's own `path` is left empty.
    virtual std::optional<wire::FolderItem> status(const std::string& path, Links links) = 0;
    /// Returns nothing if the path cannot be reached.
    virtual std::optional<Identity> identity(const std::string& path, Links links) = 0;
    virtual bool allows(const std::string& path, Right right) = 0;
    virtual std::vector<std::string> names_in(const std::string& folder) = 0;
    virtual std::unique_ptr<OpenFile> open(const std::string& path) = 0;

    using Write = std::function<void(std::string_view)>;
    /// Creates or replaces a file, has `fill` write its contents, and gives it the item's mode and time.
    virtual void write_file(const std::string& path, const wire::FolderItem& item,
                            const std::function<void(const Write&)>& fill) = 0;
    /// Does nothing if the folder exists.
    virtual void make_folder(const std::string& path, std::uint32_t mode) = 0;
    virtual void make_symlink(const std::string& path, const wire::FolderItem& item) = 0;
    virtual void make_hard_link(const std::string& path, const std::string& existing) = 0;
    /// Gives a folder the item's mode and time, as far as its file system has those.
    virtual void set_folder_status(const std::string& path, const wire::FolderItem& item) = 0;
    /// `if_taken` says what happens to a file or link at `to`. The check and the move are one step.
    virtual void rename(const std::string& from, const std::string& to, IfTaken if_taken) = 0;
    /// Removes a file, a link or an empty folder.
    virtual void remove(const std::string& path, wire::EntryType type) = 0;
    /// Writes the cached changes of the folder's file system to the disk.
    virtual void flush(const std::string& folder) = 0;
};

}  // namespace screenhost::guest
