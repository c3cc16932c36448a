#pragma once

#include <functional>

#include "common/budget.hpp"
#include "display/frame.hpp"

namespace screenhost::display {

/// Whether a person would see a difference. A blinking caret does not count, but one typed letter does.
bool visibly_differs(const Frame& before, const Frame& after);

/// Compares only an area of two frames that have the same size.
bool visibly_differs(const Frame& before, const Frame& after, Rect area);

/// Whether the frame shows a desktop, and not a blank or nearly blank boot screen.
bool is_painted(const Frame& frame);

struct Settled {
    /// The newest frame.
    FramePtr frame;
    /// False if the desktop was still changing when the budget ran out.
    bool quiet = false;
    Millis waited{0};
};

/// Captures frames, at least one, until nothing has visibly changed for `quiet` or the budget is spent. While
/// `is_still` reports no change, captures are skipped, except for a final one at the end of the wait.
Settled settle(const std::function<FramePtr()>& capture, Millis quiet, const Budget& budget,
               const std::function<bool()>& is_still = {});

}  // namespace screenhost::display
