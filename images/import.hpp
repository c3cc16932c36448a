#pragma once

#include <filesystem>
#include <string>

#include "common/shape.hpp"
#include "images/catalog.hpp"

namespace screenhost::images {

/// Adds a copy of a Debian or Ubuntu qcow2 disk, set up to sign `user` in, with progress on stderr.
/// Throws INVALID_ARGUMENT with the fix if it cannot be a screen. Needs root, and forks: call it from
/// a program with one thread.
void import_image(const Catalog& catalog, const std::string& name, const std::filesystem::path& source,
                  Accelerator accelerator);

}  // namespace screenhost::images
