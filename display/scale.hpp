#pragma once

#include "display/cutout.hpp"

namespace screenhost::display {

/// The cutout at another size. Edges map to edges, each axis on its own, and a flat colour keeps
/// its exact value. A smaller picture averages the area under each pixel, so that no thin stroke
/// is skipped; a larger one is bicubic.
Frame scale(const Cutout& source, Size size);

}  // namespace screenhost::display
