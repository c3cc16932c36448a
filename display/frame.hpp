#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/geometry.hpp"

namespace screenhost::display {

/// The longest side of any frame or picture. This is WebP's limit, which is lower than PNG's or JPEG's.
constexpr int max_side = 16383;
/// The most pixels that a frame may have: those of an 8K desktop.
constexpr std::int64_t max_frame_pixels = std::int64_t{7680} * 4320;

constexpr std::size_t rgb_bytes(int width) {
    return static_cast<std::size_t>(width) * 3;
}

constexpr std::size_t rgb_bytes(Size size) {
    return rgb_bytes(size.width) * static_cast<std::size_t>(size.height);
}

/// One picture of a desktop, without the pointer, as rows of R, G, B bytes with no padding. A frame never
/// changes, and `owner` keeps its pixels alive.
struct Frame {
    Size size;
    std::span<const std::uint8_t> rgb;
    std::shared_ptr<const void> owner;

    const std::uint8_t* pixel(int x, int y) const {
        return rgb.data() + rgb_bytes(Size{size.width, y}) + rgb_bytes(x);
    }
};

using FramePtr = std::shared_ptr<const Frame>;

/// The pointer's picture, as premultiplied 0xAARRGGBB pixels.
struct PointerShape {
    Size size;
    Point hotspot;
    std::vector<std::uint32_t> argb;
};

struct Pointer {
    /// The position in desktop pixels.
    Point at;
    /// Null if the guest has not reported a shape. A plain arrow is then drawn.
    std::shared_ptr<const PointerShape> shape;
    bool operator==(const Pointer&) const = default;
};

}  // namespace screenhost::display
