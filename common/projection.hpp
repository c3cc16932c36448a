#pragma once

#include "common/geometry.hpp"

namespace screenhost {

/// How a display shows a desktop that the guest has rotated, mirrored, scaled or made larger than it.
struct Projection {
    Size display;
    Size desktop;
    /// The part of the desktop that fills the display.
    Rect shown;
    /// The desktop's rows are the display's columns.
    bool transposed = false;
    /// The desktop's x, or its y, runs against the display's axis.
    bool x_reversed = false;
    bool y_reversed = false;
    bool operator==(const Projection&) const = default;
};

}  // namespace screenhost
