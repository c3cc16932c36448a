#pragma once

#include "images/appliance.hpp"

namespace screenhost::images {

/// Sets up the desktop session of the Debian or Ubuntu on `root`, with scratch files in the current folder.
/// `boots` says whether the disk has a boot loader. Throws INVALID_ARGUMENT with every fix if the system
/// cannot be a screen.
void prepare_linux(const Appliance& disk, const std::string& root, bool boots);

}  // namespace screenhost::images
