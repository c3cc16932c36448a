#pragma once

#include "display/cutout.hpp"

namespace screenhost::display {

/// Gives cutouts of one size another. Edges map to edges, each axis on its own, and a flat colour keeps
/// its exact value. A smaller picture averages the area under each pixel, so that no thin stroke
/// is skipped; a larger one is bicubic.
class Scaler {
public:
    Scaler(Size from, Size to);
    ~Scaler();

    /// The rows of the result that `rows` spans.
    Frame scale(const Cutout& source, Rect rows) const;
    /// The source's rows from which those are made.
    Rect sources_of(Rect rows) const;

private:
    struct Weights;

    void resample(const Cutout& source, Rect rows, std::uint8_t* out) const;

    Size from_;
    Size to_;
    /// Null where the size stays.
    std::unique_ptr<const Weights> weights_;
};

}  // namespace screenhost::display
