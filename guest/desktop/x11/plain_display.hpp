#pragma once

#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Undoes any rotation, mirroring or scaling that a program applies to the display. The desktop keeps its new
/// size, and the display is switched to an untransformed mode of that size. Otherwise screenshots would be
/// transformed too. On a virtio display they would also freeze, since Xorg never flushes the buffer that
/// holds the transformed picture.
void keep_display_plain(Connection& x, Loop& loop);

}  // namespace screenhost::guest::x11
