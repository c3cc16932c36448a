#pragma once

#include "common/budget.hpp"
#include "display/frame.hpp"

namespace screenhost::display {

/// A change of resolution leaves a display black until its programs have drawn again. This class tells such
/// frames from the frames of a desktop that is black on purpose.
class RepaintWatch {
public:
    explicit RepaintWatch(Millis limit) : limit_(limit) {}

    /// Takes each frame of one display, in order. Returns true for a frame that is all black, or much blacker
    /// than the desktop was, and that comes within `limit` of the first frame of its size.
    bool is_unfinished(const Frame& frame, Budget::Steady::time_point now) {
        if (frame.size != size_) {
            patient_until_ = now + limit_;
            size_ = frame.size;
        }
        const double black = share_of_black(frame);
        // A good frame does not end the wait: a guest may show its old picture resized, then clear it.
        if (now < patient_until_ && black > std::min(black_ + black_tolerance, all_black)) {
            return true;
        }
        black_ = black;
        return false;
    }

private:
    /// The share of black may grow this much, since windows and panels cover another share of a new
    /// resolution.
    static constexpr double black_tolerance = 0.1;
    static constexpr double all_black = 0.99;

    static double share_of_black(const Frame& frame) {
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

    Millis limit_;
    Size size_;
    /// The share of black in the last finished frame. With the starting value, a panel alone is unfinished.
    double black_ = 0.7;
    Budget::Steady::time_point patient_until_;
};

}  // namespace screenhost::display
