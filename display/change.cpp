#include "display/change.hpp"

#include <algorithm>
#include <cstring>

namespace screenhost::display {
namespace {

// The size limits of a text caret, in pixels. They allow for headings, and for a desktop scaled to 200%.
constexpr int min_caret_height = 8;
constexpr int max_caret_height = 64;
constexpr int max_bar_width = 3;

/// The pause between captures, as each screendump stalls QEMU and the guest's devices for some milliseconds.
constexpr Millis settle_interval = 50ms;

bool same_colour(const std::uint8_t* a, const std::uint8_t* b) {
    return std::memcmp(a, b, 3) == 0;
}

struct Difference {
    Rect box;
    int pixels = 0;
};

/// Returns the bounding box and count of the changed pixels. Stops once the box is too large for a caret.
Difference find_difference(const Frame& before, const Frame& after, Rect area) {
    Difference found{.box = {before.size.width, before.size.height, 0, 0}};
    Rect& box = found.box;
    for (int y = area.y0; y < area.y1 && std::max(box.width(), box.height()) <= max_caret_height; ++y) {
        if (std::memcmp(before.pixel(area.x0, y), after.pixel(area.x0, y), rgb_bytes(area.width())) == 0) {
            continue;
        }
        for (int x = area.x0; x < area.x1; ++x) {
            if (!same_colour(before.pixel(x, y), after.pixel(x, y))) {
                box = {std::min(box.x0, x), std::min(box.y0, y), std::max(box.x1, x + 1), y + 1};
                ++found.pixels;
            }
        }
    }
    return found;
}

bool is_solid(const Frame& frame, Rect box) {
    for (int y = box.y0; y < box.y1; ++y) {
        for (int x = box.x0; x < box.x1; ++x) {
            if (!same_colour(frame.pixel(x, y), frame.pixel(box.x0, box.y0))) {
                return false;
            }
        }
    }
    return true;
}

/// Whether the box is a bar of one colour that differs from both its sides. Blank background is not a bar.
bool shows_bar(const Frame& frame, Rect box) {
    const Rect left{std::max(box.x0 - 1, 0), box.y0, box.x1, box.y1};
    const Rect right{box.x0, box.y0, std::min(box.x1 + 1, frame.size.width), box.y1};
    return is_solid(frame, box) && (left == box || !is_solid(frame, left)) &&
           (right == box || !is_solid(frame, right));
}

bool is_caret_blink(const Frame& before, const Frame& after, const Difference& difference) {
    const Rect& box = difference.box;
    // A caret is at most one character cell, so clearly taller than wide. Two cells or a tick box are not.
    if (box.height() < min_caret_height || box.height() > max_caret_height ||
        box.width() * 3 > box.height() * 2) {
        return false;
    }
    if (box.width() <= max_bar_width) {
        return shows_bar(before, box) || shows_bar(after, box);
    }
    // A block caret swaps the colours of its whole cell, which is blank in both frames or in neither.
    return difference.pixels * 10 >= box.width() * box.height() * 9 &&
           is_solid(before, box) == is_solid(after, box);
}

}  // namespace

bool visibly_differs(const Frame& before, const Frame& after) {
    return before.size != after.size ||
           (before.rgb.data() != after.rgb.data() && visibly_differs(before, after, all_of(before.size)));
}

bool visibly_differs(const Frame& before, const Frame& after, Rect area) {
    const Difference difference = find_difference(before, after, area);
    return difference.pixels > 0 && !is_caret_blink(before, after, difference);
}

bool is_painted(const Frame& frame) {
    // Boot screens are black with some text or a logo. Even a desktop that is mostly black has a
    // panel or a title bar: a band of rows that are lit nearly all the way across.
    constexpr int step = 5;
    constexpr int black = 12;
    constexpr int min_band_rows = 12;
    const int columns = (frame.size.width + step - 1) / step;
    int lit_rows = 0;
    std::int64_t details = 0;
    for (int y = 0; y < frame.size.height; ++y) {
        int lit = 0;
        for (int x = 0; x < frame.size.width; x += step) {
            const std::uint8_t* pixel = frame.pixel(x, y);
            lit += std::max({pixel[0], pixel[1], pixel[2]}) > black ? 1 : 0;
            details += same_colour(pixel, frame.pixel(0, 0)) ? 0 : 1;
        }
        lit_rows += lit * 4 >= columns * 3 ? 1 : 0;
    }
    return lit_rows >= min_band_rows && details * 1000 >= std::int64_t{columns} * frame.size.height;
}

Settled settle(const std::function<FramePtr()>& capture, Millis quiet, const Budget& budget,
               const std::function<bool()>& is_still) {
    using Steady = Budget::Steady;
    const Steady::time_point start = Steady::now();
    Settled result{.frame = capture(), .quiet = quiet <= 0ms};
    // Compare with the last frame that visibly changed, not the previous one, so that tiny changes add up.
    FramePtr changed = result.frame;
    Steady::time_point quiet_at = Steady::now() + quiet;
    while (!result.quiet && !budget.spent()) {
        budget.pause(std::min<Steady::duration>(settle_interval, quiet_at - Steady::now()));
        if (budget.stopped()) {
            break;
        }
        const Steady::time_point asked = Steady::now();
        if (is_still && asked < quiet_at && !budget.spent() && is_still()) {
            continue;
        }
        result.frame = capture();
        if (visibly_differs(*changed, *result.frame)) {
            changed = result.frame;
            quiet_at = Steady::now() + quiet;
        } else {
            result.quiet = asked >= quiet_at;
        }
    }
    result.waited = std::chrono::floor<Millis>(Steady::now() - start);
    return result;
}

}  // namespace screenhost::display
