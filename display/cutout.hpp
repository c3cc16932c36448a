#pragma once

#include <optional>
#include <vector>

#include "display/frame.hpp"

namespace screenhost::display {

/// The pointer's own picture, or a plain arrow.
const PointerShape& shape_of(const Pointer& pointer);
/// What the pointer covers.
Rect area_of(const Pointer& pointer);
/// The frame itself if the pointer is outside it, else a copy with the pointer drawn in.
Frame with_pointer(const Frame& frame, const Pointer& pointer);

/// A part of a frame with the pointer drawn on it. Only the rows under the pointer are copied, so
/// the frame must outlive it.
class Cutout {
public:
    /// `area` lies within the frame.
    Cutout(const Frame& frame, Rect area, const std::optional<Pointer>& pointer);

    Size size() const { return {area_.width(), area_.height()}; }
    const std::uint8_t* row(int y) const;

private:
    void draw(const PointerShape& shape, Point at);

    const Frame& frame_;
    Rect area_;
    /// What the pointer covers, from the corner of the area.
    Rect covered_;
    std::vector<std::uint8_t> covered_rows_;
};

}  // namespace screenhost::display
