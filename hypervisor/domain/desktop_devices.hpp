#pragma once

#include <pugixml.hpp>

#include "common/shape.hpp"

namespace screenhost::hypervisor {

/// Adds the display, keyboard and pointers to a `<domain>` that has `<features>` and `<devices>`.
void add_desktop_devices(pugi::xml_node domain, const Shape& shape);

}  // namespace screenhost::hypervisor
