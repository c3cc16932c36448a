#pragma once

#include "common/budget.hpp"
#include "display/frame.hpp"

namespace screenhost::display {

/// A change of resolution leaves a display black until its programs have drawn again. This tells
/// such frames from those of a desktop that is black on purpose.
class RepaintWatch {
public:
    /// Takes each frame of one display, in order. True for one that is much blacker than the
    /// desktop was before it changed size, in the first seconds after that change was seen.
    bool is_unfinished(const Frame& frame, Budget::Steady::time_point now);

private:
    Size size_;
    /// The share of black in the last finished frame.
    double black_ = 1;
    Budget::Steady::time_point patient_until_;
};

}  // namespace screenhost::display
