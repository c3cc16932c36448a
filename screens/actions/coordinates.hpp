#pragma once

#include <cmath>
#include <string>

#include <fmt/format.h>

#include "common/error.hpp"
#include "common/geometry.hpp"

// Callers give points in a "space": a width and height of their choice, stretched over the whole desktop.
namespace screenhost::screens {

/// Converts a point from the space `from` to the space `to`, going by the middle of its pixel.
inline Point rescale(Point point, Size from, Size to) {
    return {(2 * point.x + 1) * to.width / (2 * from.width),
            (2 * point.y + 1) * to.height / (2 * from.height)};
}

/// Converts a rectangle from the space `from` to the space `to`, rounding outwards.
inline Rect rescale(Rect rect, Size from, Size to) {
    return {rect.x0 * to.width / from.width, rect.y0 * to.height / from.height,
            (rect.x1 * to.width + from.width - 1) / from.width,
            (rect.y1 * to.height + from.height - 1) / from.height};
}

/// Scales a box from desktop pixels to `space`. It may lie off the desktop, so values are clamped to ±9999.
inline Rect box_in_space(Rect box, Size desktop, Size space) {
    const auto scale = [](int value, int from, int to) {
        return std::clamp(static_cast<int>(std::lround(1.0 * value * to / from)), -9999, 9999);
    };
    const Point corner{scale(box.x0, desktop.width, space.width),
                       scale(box.y0, desktop.height, space.height)};
    return {corner.x, corner.y, corner.x + scale(box.width(), desktop.width, space.width),
            corner.y + scale(box.height(), desktop.height, space.height)};
}

inline Error outside_space(const std::string& what, Size space, const std::string& field) {
    return Error(Code::CoordinateOutOfRange,
                 fmt::format(
                     "{} is outside the {}x{} space. Give it in that space, or name another with 'space' or "
                     "'screenshot_id'.",
                     what, space.width, space.height))
        .with("field", field)
        .with("problem", std::string(name_of(Problem::OutOfRange)))
        .with("space", std::vector<std::int64_t>{space.width, space.height});
}

// Both check_inside() functions throw COORDINATE_OUT_OF_RANGE, naming `field`.
inline void check_inside(Point point, Size space, const std::string& field) {
    if (!all_of(space).contains(point)) {
        throw outside_space(fmt::format("The point ({}, {})", point.x, point.y), space, field)
            .with("x", point.x)
            .with("y", point.y);
    }
}

inline void check_inside(Rect rect, Size space, const std::string& field) {
    if (rect.x0 < 0 || rect.y0 < 0 || rect.x1 > space.width || rect.y1 > space.height) {
        throw outside_space(fmt::format("The region [{}, {}, {}, {}]", rect.x0, rect.y0, rect.x1, rect.y1),
                            space, field);
    }
}

}  // namespace screenhost::screens
