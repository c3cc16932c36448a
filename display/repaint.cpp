#include "display/repaint.hpp"

namespace screenhost::display {
namespace {

/// The share of black may grow this much, since windows and panels cover another share of a new resolution.
constexpr double black_tolerance = 0.1;
constexpr double all_black = 0.99;

double share_of_black(const Frame& frame) {
    constexpr int grid = 24;
    int black = 0;
    for (int row = 0; row < grid; ++row) {
        for (int column = 0; column < grid; ++column) {
            const std::uint8_t* pixel = frame.pixel((2 * column + 1) * frame.size.width / (2 * grid),
                                                    (2 * row + 1) * frame.size.height / (2 * grid));
            // XFCE shows #000001 until it has drawn its wallpaper.
            black += (pixel[0] | pixel[1] | pixel[2]) < 8 ? 1 : 0;
        }
    }
    return static_cast<double>(black) / (grid * grid);
}

}  // namespace

bool RepaintWatch::is_unfinished(const Frame& frame, Budget::Steady::time_point now) {
    if (frame.size != size_) {
        patient_until_ = now + limit_;
        size_ = frame.size;
    }
    const double black = share_of_black(frame);
    // A good frame does not end the wait: a guest may show the old picture at the new size, then clear it.
    if (now < patient_until_ && black > std::min(black_ + black_tolerance, all_black)) {
        return true;
    }
    black_ = black;
    return false;
}

}  // namespace screenhost::display
