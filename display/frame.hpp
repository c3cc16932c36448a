#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/geometry.hpp"

namespace screenhost::display {

/// For frames and pictures. It is WebP's limit, the lowest of the three formats.
constexpr int max_side = 16383;

/// The bytes that `width` pixels of R, G, B take.
constexpr std::size_t rgb_bytes(int width) {
    return static_cast<std::size_t>(width) * 3;
}

constexpr std::size_t rgb_bytes(Size size) {
    return rgb_bytes(size.width) * static_cast<std::size_t>(size.height);
}

/// One picture of a desktop, without the pointer: rows of R, G, B bytes with no padding.
/// It never changes; `owner` keeps the pixels alive.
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
    /// In desktop pixels.
    Point at;
    /// Null where the guest has not said: a plain arrow is drawn.
    std::shared_ptr<const PointerShape> shape;
    bool operator==(const Pointer&) const = default;
};

}  // namespace screenhost::display
