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
    bool is_unfinished(const Frame& frame, Budget::Steady::time_point now);

private:
    Millis limit_;
    Size size_;
    /// The share of black in the last finished frame. With the starting value, a panel alone is unfinished.
    double black_ = 0.7;
    Budget::Steady::time_point patient_until_;
};

}  // namespace screenhost::display
