#pragma once

#include "guest/core/user_disk.hpp"

// Describes, makes, moves and removes paths, on any platform.
namespace screenhost::guest {

/// Returns the absolute path, with no slash at its end.
std::string path_on(UserDisk& disk, const std::string& given);
std::string path_below(const std::string& folder, const std::string& relative);
std::string path_above(const std::string& path);

/// Throws NotFound if the path does not exist.
wire::FolderItem existing(UserDisk& disk, const std::string& path, UserDisk::Links links);
/// Follows a link unless it leads nowhere, and reports what the link says either way.
wire::FolderItem describe_path(UserDisk& disk, const std::string& path);
/// Makes the folder and its missing parents.
void make_folders(UserDisk& disk, const std::string& path);
void move_path(UserDisk& disk, const std::string& from, const std::string& to, bool overwrite);
/// Removes a path and all below it, and follows no link. `before_each` can throw to stop the work.
void remove_tree(UserDisk& disk, const std::string& path, const std::function<void()>& before_each);
/// Throws if the path holds the user's home, is a root, or ends in `.` or `..`. Removing those is a slip.
void refuse_whole_place(UserDisk& disk, const std::string& path);

}  // namespace screenhost::guest
