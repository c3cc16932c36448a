#pragma once

#include <optional>
#include <string>

#include "common/names.hpp"
#include "display/frame.hpp"
#include "display/png.hpp"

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
    /// Lowers the quality, then the size, until the picture fits.
    std::optional<std::size_t> max_bytes;

    bool operator==(const PictureOptions&) const = default;
};

struct Picture {
    Format format = Format::Png;
    Size size;
    /// Not for PNG.
    std::optional<int> quality;
    std::string bytes;

    /// What it was made from, which the next picture is compared with.
    struct Origin {
        Frame frame;
        std::optional<Pointer> pointer;
        PictureOptions options;
    } origin;
    /// Of a PNG.
    std::vector<PngWriter::Band> bands;
};

/// Cuts, draws the pointer, scales and encodes. Safe to call from many threads. What has not changed since
/// `earlier` is copied from it, which gives the same bytes sooner.
Picture render(const Frame& frame, const std::optional<Pointer>& pointer, const PictureOptions& options,
               const Picture* earlier = nullptr);

/// The desktop's aspect ratio within the area of 1280x720, and never larger than the desktop.
Size default_picture_size(Size desktop);

/// The largest size with the ratio of `source` inside `bounds`, at most `max_upscale` times `source`.
Size zoomed_size(Size source, Size bounds, std::optional<double> max_upscale);

}  // namespace screenhost::display
