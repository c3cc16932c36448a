#pragma once

#include <stop_token>

#include "images/catalog.hpp"

namespace screenhost::images {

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
