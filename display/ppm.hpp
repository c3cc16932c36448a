#pragma once

#include "common/fd.hpp"
#include "display/frame.hpp"

namespace screenhost::display {

/// Reads a file that QEMU's `screendump` wrote. Nothing in it is trusted, and the frame does not
/// change with it. Throws SCREEN_UNAVAILABLE if it is malformed or larger than an 8K desktop.
FramePtr read_ppm(const Fd& file);

}  // namespace screenhost::display
