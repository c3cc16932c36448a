// A few steps of painting. A reader that applies each list of changes must end up with what was painted.

#include "display/mirror.hpp"

#include <cstring>

#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {
namespace {

struct MirrorAndModel {
    void paint(Choices& choices, bool whole) {
        const Size size{choices.next(0, 100), choices.next(0, 70)};
        const Point at = whole ? Point() : Point{choices.next(-40, 110), choices.next(-40, 80)};
        const Rect area{at.x, at.y, at.x + size.width, at.y + size.height};
        const std::size_t stride = 4 * size.width + choices.next(0, 5);
        const std::vector<std::uint8_t> bgrx = repeated(choices.rest, stride * size.height);
        if (whole) {
            mirror.replace(size, bgrx.data(), stride);
            desktop = area.empty() ? Size() : size;
            painted.resize(display::rgb_bytes(desktop));
        } else {
            mirror.paint(area, bgrx.data(), stride);
        }
        const Rect part = area.within({0, 0, desktop.width, desktop.height});
        for (int y = part.y0; !part.empty() && y < part.y1; ++y) {
            const std::uint8_t* from = &bgrx[(y - at.y) * stride + 4 * (part.x0 - at.x)];
            std::uint8_t* to = &painted[offset_of({part.x0, y})];
            for (int x = part.x0; x < part.x1; ++x, from += 4, to += 3) {
                to[0] = from[2];
                to[1] = from[1];
                to[2] = from[0];
            }
        }
    }

    void read(Rect also) {
        const display::Mirror::Changes changes = mirror.changes(version, {&also, 1});
        require(changes.size == desktop, "the mirror has the desktop's size");
        version = changes.version;
        seen.resize(painted.size());
        for (const auto& [at, pixels] : changes.patches) {
            const Rect area{at.x, at.y, at.x + pixels.size.width, at.y + pixels.size.height};
            require(!area.empty() && area.within({0, 0, desktop.width, desktop.height}) == area,
                    "a patch is on the desktop");
            for (int y = 0; y < area.height(); ++y) {
                std::memcpy(&seen[offset_of({at.x, at.y + y})], pixels.pixel(0, y),
                            display::rgb_bytes(area.width()));
            }
        }
        require(seen == painted, "a reader has what was painted");
        require(
            !kept || std::equal(kept->rgb.begin(), kept->rgb.end(), kept_pixels.begin(), kept_pixels.end()),
            "a frame is of its own time, and stays so");
        kept = mirror.frame();
        kept_pixels = painted;
    }

    std::size_t offset_of(Point at) const {
        return display::rgb_bytes(Size{desktop.width, at.y}) + display::rgb_bytes(at.x);
    }

    display::Mirror mirror;
    display::Mirror::Version version = 0;
    Size desktop;
    std::vector<std::uint8_t> painted;
    std::vector<std::uint8_t> seen;
    display::FramePtr kept;
    std::vector<std::uint8_t> kept_pixels;
};

}  // namespace

bool mirror(std::string_view bytes) {
    Choices choices{bytes};
    MirrorAndModel both;
    for (int steps = 0; steps < 8 && !choices.rest.empty(); ++steps) {
        if (const int step = choices.next(0, 3); step < 3) {
            both.paint(choices, step == 0);
        } else {
            both.read({choices.next(-50, 150), choices.next(-50, 150), choices.next(-50, 150),
                       choices.next(-50, 150)});
        }
    }
    both.read({});
    both.read({});
    return both.version > 0;
}

}  // namespace screenhost::fuzz
