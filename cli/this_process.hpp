#pragma once

#include <filesystem>

namespace screenhost::cli {

/// Each connection and each screen takes a few.
void allow_all_descriptors();

/// Root becomes the user who owns the folder, so that the server can use the files that it then makes.
void act_as_owner_of(const std::filesystem::path& folder);

}  // namespace screenhost::cli
