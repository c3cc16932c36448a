#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "common/geometry.hpp"

namespace screenhost::test {

/// 0xRRGGBB.
using Colour = std::uint32_t;

/// The largest difference in any one channel.
int colour_distance(Colour a, Colour b);

/// A picture as rows of R, G, B bytes.
struct Pixels {
    Size size;
    std::vector<std::uint8_t> rgb;

    static Pixels filled(Size size, Colour colour);

    Colour at(Point point) const;
    void fill(Rect area, Colour colour);
    /// The box round all pixels within `tolerance` of `colour`.
    std::optional<Rect> find(Colour colour, int tolerance = 0) const;
    /// The box round all pixels that differ from those of another picture of this size.
    std::optional<Rect> difference(const Pixels& other) const;
};

/// Decodes a PNG, JPEG or WebP file with its format's reference library. Throws if it is damaged.
Pixels decode_image(std::string_view bytes);

}  // namespace screenhost::test
