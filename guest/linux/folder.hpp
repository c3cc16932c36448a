#pragma once

#include <functional>
#include <string>

#include <dirent.h>

namespace screenhost::guest {

/// Visits each entry but `.` and `..`. Throws if the folder cannot be read.
void for_each_entry(const std::string& folder, const std::function<void(const dirent&)>& visit);

/// Empty unless the path is a symbolic link.
std::string link_target(const std::string& path);

/// Of an absolute path, by its text alone.
std::string parent_of(const std::string& path);
std::string name_in_folder(const std::string& path);

}  // namespace screenhost::guest
