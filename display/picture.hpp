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
    /// The quality that was used. Empty for a PNG.
    std::optional<int> quality;
    std::string bytes;

    /// What the picture was made from. render() compares the next picture's input with this.
    struct Origin {
        Frame frame;
        std::optional<Pointer> pointer;
        PictureOptions options;
    } origin;
    /// Where each separately compressed band of rows lies in `bytes`. Empty unless the format is PNG.
    std::vector<PngWriter::Band> bands;
};

/// Crops the frame, draws the pointer, scales and encodes. Thread-safe. Parts that have not changed since
/// `earlier` are copied from that picture, which is faster and gives identical bytes.
Picture render(const Frame& frame, const std::optional<Pointer>& pointer, const PictureOptions& options,
               const Picture* earlier = nullptr);

/// Returns the desktop's size, shrunk if need be to the area of 1280x720, with the same aspect ratio.
Size default_picture_size(Size desktop);

/// Returns `source` scaled to fit in `bounds`, keeping its aspect ratio, by at most `max_upscale` times.
Size zoomed_size(Size source, Size bounds, std::optional<double> max_upscale);

}  // namespace screenhost::display
