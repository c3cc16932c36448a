#pragma once

#include <functional>
#include <string>

#include <dirent.h>

namespace screenhost::guest {

/// Visits each entry except `.` and `..`. Throws if the folder cannot be read.
void for_each_entry(const std::string& folder, const std::function<void(const dirent&)>& visit);

/// Returns an empty string unless the path is a symbolic link.
std::string link_target(const std::string& path);

/// These two functions split an absolute path by its text alone, without looking at the disk.
std::string parent_of(const std::string& path);
std::string name_in_folder(const std::string& path);

}  // namespace screenhost::guest
