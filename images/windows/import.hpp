#pragma once

#include "images/appliance.hpp"
#include "images/windows/payload.hpp"

namespace screenhost::images {

/// Puts the payload on a disk whose Windows is on `root`, to be applied at the first boot, with scratch files
/// in the current folder. Throws INVALID_ARGUMENT with the fix if the system cannot be a screen.
void prepare_windows(const Appliance& disk, const std::string& root, const Disc& drivers,
                     const WindowsHelper& helper);

}  // namespace screenhost::images
