#pragma once

#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Keeps the display showing the desktop pixel for pixel. When a program rotates, mirrors or scales the
/// display, the desktop keeps its new size, and the display gets a plain mode of that size. Otherwise
/// screenshots would be turned. On a virtio display they would also freeze, since Xorg never flushes the
/// buffer that holds the transformed picture.
void keep_display_plain(Connection& x, Loop& loop);

}  // namespace screenhost::guest::x11
