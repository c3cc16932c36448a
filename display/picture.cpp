#include "display/picture.hpp"

#include <algorithm>
#include <cmath>

#include "common/error.hpp"
#include "display/encode.hpp"
#include "display/scale.hpp"

namespace screenhost::display {
namespace {

Size times(Size size, double factor) {
    const auto side = [factor](int length) {
        return std::max(1, static_cast<int>(std::lround(length * factor)));
    };
    return {side(size.width), side(size.height)};
}

void check_options(const Frame& frame, const PictureOptions& options) {
    const Rect& source = options.source;
    if (source.empty() || source.x0 < 0 || source.y0 < 0 || source.x1 > frame.size.width ||
        source.y1 > frame.size.height) {
        throw invalid("region", Problem::OutOfRange,
                      "The region is empty or reaches outside the desktop. Take a new screenshot and "
                      "choose a region within it.");
    }
    const auto [shorter, longer] = std::minmax(options.size.width, options.size.height);
    if (shorter < 1 || longer > max_side) {
        throw invalid("size", Problem::OutOfRange,
                      "Each side of a picture must be 1 to " + std::to_string(max_side) + " pixels.");
    }
}

Picture encode_as(const Frame& pixels, Format format, int quality) {
    if (format == Format::Png) {
        return {format, pixels.size, std::nullopt, encode_png(pixels)};
    }
    return {format, pixels.size, quality,
            format == Format::Jpeg ? encode_jpeg(pixels, quality) : encode_webp(pixels, quality)};
}

/// The best quality that fits in `limit`, or else the lowest that is still legible.
Picture encode_within(const Frame& pixels, const PictureOptions& options, std::size_t limit) {
    Picture picture = encode_as(pixels, options.format, options.quality);
    for (const int lower : {80, 70, 60, 50}) {
        if (picture.bytes.size() > limit && lower < picture.quality.value_or(0)) {
            picture = encode_as(pixels, options.format, lower);
        }
    }
    return picture;
}

}  // namespace

Picture render(const Frame& frame, const std::optional<Pointer>& pointer, const PictureOptions& options) {
    check_options(frame, options);
    const Cutout cutout(frame, options.source, pointer);
    const std::size_t limit = options.max_bytes.value_or(SIZE_MAX);
    Picture picture = encode_within(scale(cutout, options.size), options, limit);

    double factor = 1;
    while (picture.bytes.size() > limit) {
        if (picture.size == Size{1, 1}) {
            throw invalid("max_bytes", Problem::OutOfRange,
                          "No picture fits in max_bytes. Allow at least 1000.");
        }
        // Bytes go roughly with the area. Aiming a little low saves a further round.
        factor *= 0.95 * std::sqrt(static_cast<double>(limit) / static_cast<double>(picture.bytes.size()));
        picture = encode_as(scale(cutout, times(options.size, factor)), options.format,
                            picture.quality.value_or(options.quality));
    }
    return picture;
}

Size default_picture_size(Size desktop) {
    const double area = static_cast<double>(desktop.width) * desktop.height;
    constexpr int max_area = 1280 * 720;
    if (area <= max_area) {
        return desktop;
    }
    // Rounding down keeps within the area; the nudge keeps 1279.9999 from losing a pixel.
    const double factor = std::sqrt(max_area / area);
    const auto side = [factor](int length) { return std::max(1, static_cast<int>(length * factor + 1e-6)); };
    return {side(desktop.width), side(desktop.height)};
}

Size zoomed_size(Size source, Size bounds, std::optional<double> max_upscale) {
    const double fit = std::min(static_cast<double>(bounds.width) / source.width,
                                static_cast<double>(bounds.height) / source.height);
    return times(source, std::min(fit, max_upscale.value_or(fit)));
}

}  // namespace screenhost::display
