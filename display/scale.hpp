#pragma once

#include "display/crop.hpp"

namespace screenhost::display {

/// Scales crops from one size to another. Each axis is scaled independently to fill the output, and a flat
/// colour keeps its exact value. Shrinking averages the area under each pixel, so that no thin stroke is
/// skipped. Enlarging is bicubic.
class Scaler {
public:
    Scaler(Size from, Size to);
    ~Scaler();

    /// Returns only the given rows of the scaled picture.
    Frame scale(const Crop& source, Rect rows) const;
    /// Returns the source's rows from which the given rows of the scaled picture are made.
    Rect sources_of(Rect rows) const;

private:
    struct Weights;

    void resample(const Crop& source, Rect rows, std::uint8_t* out) const;

    Size from_;
    Size to_;
    /// The weights are null if the size does not change.
    std::unique_ptr<const Weights> weights_;
};

}  // namespace screenhost::display
