#pragma once

#include <filesystem>
#include <string>

#include "common/shape.hpp"
#include "images/catalog.hpp"
#include "images/windows/payload.hpp"

namespace screenhost::images {

struct ImportRequest {
    std::string name;
    std::filesystem::path source;
    Accelerator accelerator = Accelerator::Emulation;
    // Only a Windows disk needs these two.
    std::filesystem::path drivers;
    WindowsHelper helper;
};

/// Adds a copy of a Debian, Ubuntu or Windows qcow2 disk, set up to sign `user` in, with progress on stderr.
/// Throws INVALID_ARGUMENT with the fix if the disk cannot be a screen. It needs root, and forks, so the
/// program must have only one thread.
void import_image(const Catalog& catalog, const ImportRequest& request);

}  // namespace screenhost::images
