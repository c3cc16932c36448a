#include "display/project.hpp"

#include <cstring>

namespace screenhost::display {
namespace {

/// As for screenshots.
constexpr std::int64_t max_projected_pixels = std::int64_t{7680} * 4320;

/// A range along one axis: from `begin` up to, but not including, `end`.
struct Extent {
    int begin = 0;
    int end = 0;
};

/// One of the desktop's axes, and the display's axis that it lies on.
struct ProjectedAxis {
    Extent shown;
    bool reversed = false;
    int display_length = 0;
    /// The part of the display's axis that there are pixels for, and the bytes from one of them to the next.
    Extent given;
    std::size_t step = 0;

    /// The desktop's pixels that are given, and where each is in the bytes.
    std::vector<std::pair<int, std::size_t>> sources(int desktop_length) const {
        std::vector<std::pair<int, std::size_t>> found;
        for (int at = std::max(0, shown.begin); at < std::min(desktop_length, shown.end); ++at) {
            const std::int64_t along = reversed ? shown.end - 1 - at : at - shown.begin;
            // The middle of the desktop's pixel decides.
            const std::int64_t source = (2 * along + 1) * display_length / (2 * (shown.end - shown.begin));
            if (source >= given.begin && source < given.end) {
                found.emplace_back(at, (source - given.begin) * step);
            }
        }
        return found;
    }
};

}  // namespace

bool is_sound(const Projection& projection) {
    const auto fits = [](Size size) {
        return std::min(size.width, size.height) > 0 && std::max(size.width, size.height) <= max_side &&
               std::int64_t{size.width} * size.height <= max_projected_pixels;
    };
    const Rect reach{-max_side, -max_side, 2 * max_side, 2 * max_side};
    return fits(projection.display) && fits(projection.desktop) && !projection.shown.empty() &&
           projection.shown.within(reach) == projection.shown;
}

DesktopPixels to_desktop(const PixelArea& part, const Projection& projection) {
    ProjectedAxis across{.display_length = projection.display.width,
                         .given = {part.area.x0, part.area.x1},
                         .step = part.pixel_bytes};
    ProjectedAxis down{.display_length = projection.display.height,
                       .given = {part.area.y0, part.area.y1},
                       .step = part.stride};
    if (projection.transposed) {
        std::swap(across, down);
    }
    across.shown = {projection.shown.x0, projection.shown.x1};
    across.reversed = projection.x_reversed;
    down.shown = {projection.shown.y0, projection.shown.y1};
    down.reversed = projection.y_reversed;
    const auto columns = across.sources(projection.desktop.width);
    const auto rows = down.sources(projection.desktop.height);

    Rect area;
    if (part.area == all_of(projection.display)) {
        area = all_of(projection.desktop);
    } else if (!columns.empty() && !rows.empty()) {
        area = {columns.front().first, rows.front().first, columns.back().first + 1, rows.back().first + 1};
    } else {
        return {};
    }
    const std::size_t stride = area.width() * part.pixel_bytes;
    std::vector<std::uint8_t> bytes(stride * area.height());
    for (const auto& [y, row_offset] : rows) {
        std::uint8_t* row = bytes.data() + (y - area.y0) * stride;
        for (const auto& [x, column_offset] : columns) {
            // The three colours come first in each format.
            std::memcpy(row + (x - area.x0) * part.pixel_bytes, part.rows + row_offset + column_offset,
                        rgb_bytes(1));
        }
    }
    return {area, std::move(bytes)};
}

FramePtr to_desktop(const Frame& display, const Projection& projection) {
    const auto pixels = std::make_shared<DesktopPixels>(to_desktop(
        {all_of(display.size), display.rgb.data(), rgb_bytes(display.size.width), rgb_bytes(1)}, projection));
    return std::make_shared<Frame>(Frame{projection.desktop, pixels->bytes, pixels});
}

}  // namespace screenhost::display
