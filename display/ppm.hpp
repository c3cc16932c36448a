#pragma once

#include "common/system/fd.hpp"
#include "display/frame.hpp"

namespace screenhost::display {

/// Reads a file that QEMU's `screendump` wrote. Nothing in it is trusted, and the frame does not
/// change with it. Throws SCREEN_UNAVAILABLE if it is malformed or larger than an 8K desktop.
FramePtr read_ppm(const Fd& file);

/// What is enough for `ppm_starts_like`, up to the width of an 8K desktop.
constexpr off_t ppm_start_bytes = 32 + rgb_bytes(7680);

/// Whether a dump at `offset`, which may be cut short, has the size and the top row of `frame`.
bool ppm_starts_like(const Fd& file, off_t offset, const Frame& frame);

}  // namespace screenhost::display
