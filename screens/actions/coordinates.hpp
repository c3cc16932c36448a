#pragma once

#include <string>

#include "common/geometry.hpp"

// Callers give points in a space of their choice, which is stretched over the desktop.
namespace screenhost::screens {

/// The pixel of `to` under the middle of a pixel of `from`.
Point rescale(Point point, Size from, Size to);
/// The pixels of `to` that a rectangle of `from` touches.
Rect rescale(Rect rect, Size from, Size to);

/// For a box of the guest's, which may be off the desktop. Its numbers stay below 10,000.
Rect box_in_space(Rect box, Size desktop, Size space);

/// These throw COORDINATE_OUT_OF_RANGE, naming `field`.
void check_inside(Point point, Size space, const std::string& field);
void check_inside(Rect rect, Size space, const std::string& field);

}  // namespace screenhost::screens
