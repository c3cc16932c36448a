#pragma once

#include <string>

#include "common/geometry.hpp"

// Callers give points in a space of their choice, which is stretched over the desktop.
namespace screenhost::screens {

/// Returns the pixel of `to` that lies under the middle of a pixel of `from`.
Point rescale(Point point, Size from, Size to);
/// Returns the pixels of `to` that a rectangle of `from` touches.
Rect rescale(Rect rect, Size from, Size to);

/// Scales a box that the guest has reported, which may lie off the desktop. Each number stays below 10,000.
Rect box_in_space(Rect box, Size desktop, Size space);

/// These throw COORDINATE_OUT_OF_RANGE, naming `field`.
void check_inside(Point point, Size space, const std::string& field);
void check_inside(Rect rect, Size space, const std::string& field);

}  // namespace screenhost::screens
