#include "display/crop.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace screenhost::display {
namespace {

/// The arrow is black with a white edge, so that it shows on any background.
PointerShape make_arrow() {
    // clang-format off
    constexpr std::array<std::string_view, 19> art{
        "o           ",
        "oo          ",
        "o#o         ",
        "o##o        ",
        "o###o       ",
        "o####o      ",
        "o#####o     ",
        "o######o    ",
        "o#######o   ",
        "o########o  ",
        "o#########o ",
        "o######ooooo",
        "o###o##o    ",
        "o##oo##o    ",
        "o#o  o##o   ",
        "oo   o##o   ",
        "o     o##o  ",
        "      o##o  ",
        "       oo   ",
    };
    // clang-format on
    PointerShape arrow{.size = {static_cast<int>(art[0].size()), static_cast<int>(art.size())}};
    for (const std::string_view line : art) {
        for (const char dot : line) {
            arrow.argb.push_back(dot == '#' ? 0xFF000000 : dot == 'o' ? 0xFFFFFFFF : 0);
        }
    }
    return arrow;
}

void blend_pixel(std::uint32_t argb, std::uint8_t* rgb) {
    const std::uint32_t clear = 255 - (argb >> 24);
    for (int channel = 0; channel < 3; ++channel) {
        const std::uint32_t over = (argb >> (16 - 8 * channel)) & 0xFF;
        rgb[channel] = static_cast<std::uint8_t>(std::min(255U, over + (rgb[channel] * clear + 127) / 255));
    }
}

}  // namespace

const PointerShape& shape_of(const Pointer& pointer) {
    static const PointerShape arrow = make_arrow();
    const PointerShape* shape = pointer.shape.get();
    const bool whole = shape != nullptr && shape->size.width >= 0 && shape->size.height >= 0 &&
                       std::ssize(shape->argb) == std::int64_t{shape->size.width} * shape->size.height;
    return whole ? *shape : arrow;
}

Rect area_of(const Pointer& pointer) {
    const PointerShape& shape = shape_of(pointer);
    const Point corner{pointer.at.x - shape.hotspot.x, pointer.at.y - shape.hotspot.y};
    return {corner.x, corner.y, corner.x + shape.size.width, corner.y + shape.size.height};
}

Frame with_pointer(const Frame& frame, const Pointer& pointer) {
    const Rect area = area_of(pointer);
    if (area.x1 <= 0 || area.y1 <= 0 || area.x0 >= frame.size.width || area.y0 >= frame.size.height) {
        return frame;
    }
    const Crop crop(frame, all_of(frame.size), pointer);
    const auto pixels = std::make_shared<std::vector<std::uint8_t>>();
    pixels->reserve(frame.rgb.size());
    for (int y = 0; y < frame.size.height; ++y) {
        pixels->insert(pixels->end(), crop.row(y), crop.row(y) + rgb_bytes(frame.size.width));
    }
    return {frame.size, *pixels, pixels};
}

Crop::Crop(const Frame& frame, Rect area, const std::optional<Pointer>& pointer)
    : frame_(frame), area_(area) {
    if (pointer) {
        draw(shape_of(*pointer), pointer->at);
    }
}

const std::uint8_t* Crop::row(int y) const {
    if (y >= covered_.y0 && y < covered_.y1) {
        return covered_rows_.data() + rgb_bytes(Size{area_.width(), y - covered_.y0});
    }
    return frame_.pixel(area_.x0, area_.y0 + y);
}

void Crop::draw(const PointerShape& shape, Point at) {
    // The guest controls the pointer's position and hotspot, so their difference may overflow an int.
    const std::int64_t left = std::int64_t{at.x} - shape.hotspot.x - area_.x0;
    const std::int64_t top = std::int64_t{at.y} - shape.hotspot.y - area_.y0;
    const auto within = [](std::int64_t value, int limit) {
        return static_cast<int>(std::clamp<std::int64_t>(value, 0, limit));
    };
    const Rect covered{within(left, area_.width()), within(top, area_.height()),
                       within(left + shape.size.width, area_.width()),
                       within(top + shape.size.height, area_.height())};
    if (covered.empty()) {
        return;
    }
    covered_rows_.resize(rgb_bytes(Size{area_.width(), covered.height()}));
    std::uint8_t* copy = covered_rows_.data();
    for (int y = covered.y0; y < covered.y1; ++y, copy += rgb_bytes(area_.width())) {
        std::copy_n(row(y), rgb_bytes(area_.width()), copy);
        for (int x = covered.x0; x < covered.x1; ++x) {
            blend_pixel(shape.argb[(y - top) * shape.size.width + (x - left)], copy + rgb_bytes(x));
        }
    }
    covered_ = covered;
}

}  // namespace screenhost::display
