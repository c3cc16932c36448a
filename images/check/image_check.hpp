#pragma once

#include <ostream>
#include <stop_token>

#include "images/catalog.hpp"

namespace screenhost::images {

/// Tries an image in VMs of its own, which reach no network, and writes a line for each thing that a screen
/// does. False if one failed. It needs root, and no server.
bool check_image(const Catalog& catalog, const std::string& name, Seconds boot_limit, std::ostream& out,
                 const std::stop_token& stop);

}  // namespace screenhost::images
