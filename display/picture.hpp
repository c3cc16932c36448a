#pragma once

#include <optional>
#include <string>

#include "common/names.hpp"
#include "display/encode.hpp"
#include "display/frame.hpp"

namespace screenhost::display {

enum class Format { Png, Webp, Jpeg };

constexpr auto names_of(Format /*tag*/) {
    return make_names("png", "webp", "jpeg");
}

struct PictureOptions {
    /// The part of the frame to show, in desktop pixels.
    Rect source;
    Size size;
    Format format = Format::Png;
    int quality = 80;
    /// render() lowers the quality, and then the size, until the picture fits in this many bytes.
    std::optional<std::size_t> max_bytes;

    bool operator==(const PictureOptions&) const = default;
};

struct Picture {
    Format format = Format::Png;
    Size size;
    /// A PNG has no quality.
    std::optional<int> quality;
    std::string bytes;

    /// What the picture was made from. render() compares the next picture's input with this.
    struct Origin {
        Frame frame;
        std::optional<Pointer> pointer;
        PictureOptions options;
    } origin;
    /// Only a PNG has bands.
    std::vector<PngWriter::Band> bands;
};

/// Crops the frame, draws the pointer, scales and encodes. Many threads may call this at once. Whatever has
/// not changed since `earlier` is copied from that picture, which gives the same bytes sooner.
Picture render(const Frame& frame, const std::optional<Pointer>& pointer, const PictureOptions& options,
               const Picture* earlier = nullptr);

/// Returns the desktop's size, shrunk if need be to the area of 1280x720, with the same aspect ratio.
Size default_picture_size(Size desktop);

/// Returns the largest size with the ratio of `source` that fits in `bounds` and is at most `max_upscale`
/// times `source`.
Size zoomed_size(Size source, Size bounds, std::optional<double> max_upscale);

}  // namespace screenhost::display
