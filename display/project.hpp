#pragma once

#include "common/projection.hpp"
#include "display/frame.hpp"

// Turns what a display shows back into the desktop that programs and the pointer have.
namespace screenhost::display {

/// Whether its sizes are ones that a frame can have. The functions below need that.
bool is_sound(const Projection& projection);

/// Rows of pixels that cover an area.
struct PixelArea {
    Rect area;
    const std::uint8_t* rows = nullptr;
    std::size_t stride = 0;
    std::size_t pixel_bytes = 0;
};

struct DesktopPixels {
    Rect area;
    /// Rows with no padding.
    std::vector<std::uint8_t> bytes;
};

/// The part of the desktop that a part of the display shows. For the whole display it is the whole desktop,
/// black where that is not shown.
DesktopPixels to_desktop(const PixelArea& part, const Projection& projection);
FramePtr to_desktop(const Frame& display, const Projection& projection);

}  // namespace screenhost::display
