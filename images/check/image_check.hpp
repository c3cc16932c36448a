#pragma once

#include <ostream>
#include <stop_token>

#include "images/catalog.hpp"

namespace screenhost::images {

/// Tries an image in VMs that reach no network, and writes a line for each thing that a screen does. Returns
/// false if any check failed. It needs root, and no server.
bool check_image(const Catalog& catalog, const std::string& name, Seconds boot_limit, std::ostream& out,
                 const std::stop_token& stop);

}  // namespace screenhost::images
