#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "common/shape.hpp"
#include "images/catalog.hpp"

namespace screenhost::images {

struct BuildRequest {
    std::string name{default_image};
    /// What to add to the default image.
    std::optional<std::filesystem::path> recipe;
    /// Keep an image that was built from the same packages, files and scripts.
    bool only_if_changed = false;
    Accelerator accelerator = Accelerator::Emulation;
};

/// Builds an image, or replaces one that was built before, with progress on stderr. False if the
/// image was kept. Needs root, and forks: call it from a program with one thread.
bool build_image(const Catalog& catalog, const BuildRequest& request);

}  // namespace screenhost::images
