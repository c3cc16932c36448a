#include "display/labels.hpp"

#include <array>
#include <string>

namespace screenhost::display {
namespace {

using Colour = std::array<std::uint8_t, 3>;

constexpr Colour label_paper{255, 224, 0};
constexpr Colour label_ink{0, 0, 0};
constexpr Colour label_outline{224, 0, 128};

constexpr Size glyph_size{5, 7};
/// A bitmap font for the digits 0 to 9 and the letter "e". Each number holds the pixels of one row as bits.
constexpr std::array<std::array<std::uint8_t, glyph_size.height>, 11> glyphs{{
    {14, 17, 17, 17, 17, 17, 14},
    {4, 12, 4, 4, 4, 4, 14},
    {14, 17, 1, 2, 4, 8, 31},
    {30, 1, 1, 14, 1, 1, 30},
    {2, 6, 10, 18, 31, 2, 2},
    {31, 16, 30, 1, 1, 17, 14},
    {6, 8, 16, 30, 17, 17, 14},
    {31, 1, 2, 4, 8, 8, 8},
    {14, 17, 17, 14, 17, 17, 14},
    {14, 17, 17, 15, 1, 2, 12},
    {0, 0, 14, 17, 31, 16, 14},
}};

struct Canvas {
    Size size;
    std::vector<std::uint8_t>& rgb;
    int scale;

    void fill(Rect area, const Colour& colour) const {
        area = area.within(all_of(size));
        for (int y = area.y0; y < area.y1; ++y) {
            for (int x = area.x0; x < area.x1; ++x) {
                std::copy(colour.begin(), colour.end(), &rgb[rgb_bytes(Size{size.width, y}) + rgb_bytes(x)]);
            }
        }
    }

    void outline(Rect box) const {
        const int width = (scale + 1) / 2;
        for (const Rect side : {Rect{box.x0, box.y0, box.x1, box.y0 + width},
                                {box.x0, box.y1 - width, box.x1, box.y1},
                                {box.x0, box.y0, box.x0 + width, box.y1},
                                {box.x1 - width, box.y0, box.x1, box.y1}}) {
            fill(side, label_outline);
        }
    }

    void write(const Label& label) const {
        const std::string text = "e" + std::to_string(label.number);
        const int step = (glyph_size.width + 1) * scale;
        const Size paper{static_cast<int>(text.size()) * step + scale, (glyph_size.height + 2) * scale};
        // Half of the label is above the box, so that the label hides less of a small control.
        Point at{std::max(0, std::min(label.box.x0, size.width - paper.width)),
                 std::max(0, std::min(label.box.y0 - paper.height / 2, size.height - paper.height))};
        fill({at.x, at.y, at.x + paper.width, at.y + paper.height}, label_paper);
        for (const char letter : text) {
            const auto& rows = letter == 'e' ? glyphs.back() : glyphs.at(letter - '0');
            for (int dot = 0; dot < glyph_size.width * glyph_size.height; ++dot) {
                const Point place{dot % glyph_size.width + 1, dot / glyph_size.width + 1};
                if ((rows.at(place.y - 1) >> (glyph_size.width - place.x) & 1) != 0) {
                    fill({at.x + place.x * scale, at.y + place.y * scale, at.x + (place.x + 1) * scale,
                          at.y + (place.y + 1) * scale},
                         label_ink);
                }
            }
            at.x += step;
        }
    }
};

}  // namespace

Frame with_labels(const Frame& frame, const std::vector<Label>& labels, int scale) {
    const auto pixels = std::make_shared<std::vector<std::uint8_t>>(frame.rgb.begin(), frame.rgb.end());
    const Canvas canvas{frame.size, *pixels, scale};
    for (const Label& label : labels) {
        canvas.outline(label.box);
    }
    for (const Label& label : labels) {
        canvas.write(label);
    }
    return {frame.size, *pixels, pixels};
}

}  // namespace screenhost::display
