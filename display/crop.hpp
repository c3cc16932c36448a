#pragma once

#include <optional>
#include <vector>

#include "display/frame.hpp"

namespace screenhost::display {

/// Returns the pointer's shape, or a plain arrow if the shape is missing or malformed.
const PointerShape& shape_of(const Pointer& pointer);
/// Returns the area of the desktop that the pointer covers.
Rect area_of(const Pointer& pointer);
/// Returns a copy of the frame with the pointer drawn in, or the frame itself if the pointer is outside it.
Frame with_pointer(const Frame& frame, const Pointer& pointer);

/// A part of a frame with the pointer drawn on it. Only the rows under the pointer are copied, so the frame
/// must outlive the crop.
class Crop {
public:
    /// `area` lies within the frame.
    Crop(const Frame& frame, Rect area, const std::optional<Pointer>& pointer);

    Size size() const { return {area_.width(), area_.height()}; }
    const std::uint8_t* row(int y) const;

private:
    void draw(const PointerShape& shape, Point at);

    const Frame& frame_;
    Rect area_;
    /// The area that the pointer covers, relative to the top left corner of `area_`.
    Rect covered_;
    std::vector<std::uint8_t> covered_rows_;
};

}  // namespace screenhost::display
