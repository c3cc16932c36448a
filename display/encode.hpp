#pragma once

#include <string>
#include <string_view>

#include "display/frame.hpp"

namespace screenhost::display {

/// Whether most of the frame is like a photograph, which PNG compresses badly.
bool is_photographic(const Frame& frame);

std::string encode_png(const Frame& frame);
/// `quality` is 1 to 100.
std::string encode_jpeg(const Frame& frame, int quality);
std::string encode_webp(const Frame& frame, int quality);

/// Writes a PNG in bands of rows that are compressed separately, so that the next picture can copy the bands
/// that have not changed.
class PngWriter {
public:
    /// Where a band lies in the finished file.
    struct Band {
        std::size_t offset = 0;
        std::size_t length = 0;
        std::uint32_t adler = 0;
    };

    explicit PngWriter(Size size);

    /// Returns the rows that the next band covers, or an empty rectangle once all bands are written.
    Rect next() const;
    Band add(const Frame& rows);
    /// Writes the next band by copying it from an earlier PNG of the same dimensions.
    Band copy(std::string_view png, Band band);
    std::string finish() &&;

private:
    Band close_band(std::size_t offset, std::uint32_t adler);

    Size size_;
    int rows_done_ = 0;
    std::uint32_t adler_ = 1;
    std::string png_;
};

}  // namespace screenhost::display
