#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "common/shape.hpp"
#include "images/catalog.hpp"

namespace screenhost::images {

struct BuildRequest {
    std::string name{default_image};
    /// A recipe file whose contents are added to the default image.
    std::optional<std::filesystem::path> recipe;
    /// Whether to keep an image that was built from the same packages, files and scripts.
    bool only_if_changed = false;
    Accelerator accelerator = Accelerator::Emulation;
};

/// Builds an image or replaces an earlier build, with progress on stderr. Returns false if the earlier build
/// was kept. It needs root, and forks, so the program must have only one thread.
bool build_image(const Catalog& catalog, const BuildRequest& request);

}  // namespace screenhost::images
