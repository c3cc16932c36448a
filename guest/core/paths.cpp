#include "guest/core/paths.hpp"

namespace screenhost::guest {

using Links = UserDisk::Links;

namespace {

bool has_folder_above(const std::string& path) {
    return path != "/" && path.find('/') != std::string::npos;
}

bool is_root(UserDisk& disk, const std::string& path) {
    if (!has_folder_above(path)) {
        return true;
    }
    const std::optional<UserDisk::Identity> own = disk.identity(path, Links::Describe);
    const std::optional<UserDisk::Identity> above = disk.identity(path_above(path), Links::Follow);
    return own && (!above || above->volume != own->volume) &&
           existing(disk, path, Links::Describe).type == wire::EntryType::Dir;
}

/// Compares identities, since Windows has many spellings of one path.
bool holds_home(UserDisk& disk, const std::string& path) {
    const std::optional<UserDisk::Identity> own = disk.identity(path, Links::Describe);
    for (std::string place = path_on(disk, "~"); own && has_folder_above(place); place = path_above(place)) {
        if (own == disk.identity(place, Links::Follow) || own == disk.identity(place, Links::Describe)) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::string path_on(UserDisk& disk, const std::string& given) {
    std::string path = disk.absolute(given);
    while (path.size() > 1 && path.back() == '/') {
        path.pop_back();
    }
    return path;
}

std::string path_below(const std::string& folder, const std::string& relative) {
    return relative.empty() || folder.ends_with('/') ? folder + relative : folder + "/" + relative;
}

std::string path_above(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    if (slash == std::string::npos || path == "/") {
        throw wire::Refusal(wire::Fault::NotFound, "There is no '" + path + "' in the guest.");
    }
    return path.substr(0, std::max<std::size_t>(slash, 1));
}

wire::FolderItem existing(UserDisk& disk, const std::string& path, Links links) {
    std::optional<wire::FolderItem> item = disk.status(path, links);
    if (!item) {
        throw wire::Refusal(wire::Fault::NotFound,
                            "There is no '" + disk.native(path) +
                                "' in the guest. Check the path; a relative one starts at the user's home.");
    }
    return std::move(*item);
}

wire::FolderItem describe_path(UserDisk& disk, const std::string& path) {
    const wire::FolderItem own = existing(disk, path, Links::Describe);
    wire::FolderItem item = own;
    if (own.type == wire::EntryType::Symlink) {
        try {
            item = disk.status(path, Links::Follow).value_or(own);
        } catch (const wire::Refusal&) {
            // The link is part of a loop, or leads into a folder that the user may not enter.
            item = own;
        }
    }
    item.path = disk.native(path);
    item.link = own.link;
    return item;
}

void make_folders(UserDisk& disk, const std::string& path) {
    const std::optional<wire::FolderItem> found = disk.status(path, Links::Follow);
    if (!found) {
        make_folders(disk, path_above(path));
        disk.make_folder(path, 0755);
    } else if (found->type != wire::EntryType::Dir) {
        throw wire::Refusal(wire::Fault::Invalid, "'" + disk.native(path) + "' exists, and is not a folder.");
    }
}

void move_path(UserDisk& disk, const std::string& from, const std::string& to, bool overwrite) {
    refuse_whole_place(disk, from);
    const bool is_folder = existing(disk, from, Links::Describe).type == wire::EntryType::Dir;
    if (to.starts_with(from + "/")) {
        throw wire::Refusal(wire::Fault::Invalid, "'" + disk.native(from) + "' cannot be moved into itself.");
    }
    if (const std::optional<wire::FolderItem> old = disk.status(to, Links::Describe)) {
        if (is_folder || old->type == wire::EntryType::Dir) {
            throw wire::Refusal(wire::Fault::Invalid,
                                "'" + disk.native(to) + "' exists. Give the whole new path, with its name.");
        }
        if (!overwrite) {
            throw wire::Refusal(wire::Fault::Invalid,
                                "'" + disk.native(to) + "' exists. To replace it, set 'overwrite'.");
        }
    }
    if (const auto replaced = disk.identity(to, Links::Describe);
        replaced && replaced == disk.identity(from, Links::Follow)) {
        throw wire::Refusal(wire::Fault::Invalid,
                            "'" + disk.native(from) + "' and '" + disk.native(to) + "' are the same file.");
    }
    make_folders(disk, path_above(to));
    // Another call or program may have taken the name since it was checked.
    disk.rename(from, to, overwrite && !is_folder ? UserDisk::IfTaken::Replace : UserDisk::IfTaken::Refuse);
}

void remove_tree(UserDisk& disk, const std::string& path, const std::function<void()>& before_each) {
    const std::optional<wire::FolderItem> item = disk.status(path, Links::Describe);
    if (!item) {
        return;
    }
    if (item->type == wire::EntryType::Dir) {
        for (const std::string& name : disk.names_in(path)) {
            remove_tree(disk, path_below(path, name), before_each);
        }
    }
    before_each();
    disk.remove(path, item->type);
}

void refuse_whole_place(UserDisk& disk, const std::string& path) {
    if (path.ends_with("/.") || path.ends_with("/..") || is_root(disk, path) || holds_home(disk, path)) {
        throw wire::Refusal(wire::Fault::Invalid,
                            "The path is the home folder, a folder above it or a file system's root, or ends "
                            "in '.' or '..'. Name what is in it.");
    }
}

}  // namespace screenhost::guest
