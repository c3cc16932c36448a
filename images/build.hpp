#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "common/shape.hpp"
#include "images/catalog.hpp"

namespace screenhost::images {

struct BuildRequest {
    std::string name{default_image};
    /// A recipe file whose contents are added to the default image.
    std::optional<std::filesystem::path> recipe;
    /// Skip the build if the existing image was built from the same packages, files and scripts.
    bool only_if_changed = false;
    Accelerator accelerator = Accelerator::Emulation;
};

/// Builds an image or replaces an earlier build, with progress on stderr. Returns false if the earlier build
/// was kept. It needs root, and forks, so the program must have only one thread.
bool build_image(const Catalog& catalog, const BuildRequest& request);

struct WindowsInstall {
    std::string name = "windows";
    std::filesystem::path iso;
    std::filesystem::path drivers;
    // The edition and the product key may each be empty.
    std::string edition;
    std::string product_key;
    Seconds limit{};
    Accelerator accelerator = Accelerator::Emulation;
};

/// Makes an image by running Windows' own installer in a VM, with progress on stderr. It checks the whole
/// request before the VM starts, and needs root.
void install_windows(const Catalog& catalog, const WindowsInstall& request, const std::stop_token& stop);

}  // namespace screenhost::images
