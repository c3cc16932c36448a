#pragma once

#include "display/frame.hpp"

namespace screenhost::display {

struct Label {
    /// The number 12 is shown as "e12".
    int number = 0;
    Rect box;
};

/// Returns a copy with each box outlined and labelled at its top left. Strokes are `scale` pixels wide.
Frame with_labels(const Frame& frame, const std::vector<Label>& labels, int scale);

}  // namespace screenhost::display
