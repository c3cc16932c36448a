#pragma once

#include "common/system/fd.hpp"
#include "display/frame.hpp"

namespace screenhost::display {

/// Reads a file that QEMU's `screendump` wrote. Nothing in the file is trusted, and later writes to the file
/// do not change the frame. Throws SCREEN_UNAVAILABLE if the file is malformed or larger than an 8K desktop.
FramePtr read_ppm(const Fd& file);

/// ppm_starts_like() reads at most this many bytes, for a desktop up to 8K wide.
constexpr off_t ppm_start_bytes = 32 + rgb_bytes(7680);

/// Whether the PPM at `offset` in the file has the size and top row of `frame`. The rest may be missing.
bool ppm_starts_like(const Fd& file, off_t offset, const Frame& frame);

}  // namespace screenhost::display
