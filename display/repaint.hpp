#pragma once

#include "common/budget.hpp"
#include "display/frame.hpp"

namespace screenhost::display {

/// Detects frames that are not fully drawn yet. After a change of resolution, a display is black until its
/// programs have redrawn. Such frames must not be confused with a desktop that really is black.
class RepaintWatch {
public:
    explicit RepaintWatch(Millis limit) : limit_(limit) {}

    /// Call this with each frame of one display, in order. Returns true if the frame is all black, or much
    /// blacker than the desktop was, and the current resolution was first seen less than `limit` ago.
    bool is_unfinished(const Frame& frame, Budget::Steady::time_point now) {
        if (frame.size != size_) {
            patient_until_ = now + limit_;
            size_ = frame.size;
        }
        const double black = share_of_black(frame);
        // patient_until_ stays after a good frame: a guest may show its old picture resized, then clear it.
        if (now < patient_until_ && black > std::min(black_ + black_tolerance, all_black)) {
            return true;
        }
        black_ = black;
        return false;
    }

private:
    /// How much the black fraction may grow in a frame that still counts as finished. Windows and panels
    /// cover a different fraction of the display at a new resolution.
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
    /// The black fraction of the last finished frame. Starting at 0.7 makes a lone panel on black unfinished.
    double black_ = 0.7;
    Budget::Steady::time_point patient_until_;
};

}  // namespace screenhost::display
