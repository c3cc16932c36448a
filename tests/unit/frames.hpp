#pragma once

#include <random>

#include "display/frame.hpp"
#include "tests/support/pixels.hpp"

namespace screenhost::test {

inline display::FramePtr frame_of(Pixels pixels) {
    const auto owner = std::make_shared<Pixels>(std::move(pixels));
    return std::make_shared<display::Frame>(display::Frame{owner->size, owner->rgb, owner});
}

inline int between(std::mt19937& random, int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
}

inline Pixels noise(std::mt19937& random, Size size) {
    Pixels pixels = Pixels::filled(size, 0);
    for (std::uint8_t& byte : pixels.rgb) {
        byte = static_cast<std::uint8_t>(random());
    }
    return pixels;
}

inline Rect any_rect_in(std::mt19937& random, Size size) {
    const int x = between(random, 0, size.width - 1);
    const int y = between(random, 0, size.height - 1);
    return {x, y, between(random, x + 1, size.width), between(random, y + 1, size.height)};
}

}  // namespace screenhost::test
