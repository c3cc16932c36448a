#include "display/picture.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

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

/// An earlier picture that was made with the same options, and the source pixels that it was made from.
struct Earlier {
    const Picture& picture;
    Crop crop;

    bool shows(const Crop& now, Rect rows) const {
        for (int y = rows.y0; y < rows.y1; ++y) {
            if (now.row(y) != crop.row(y) &&
                std::memcmp(now.row(y), crop.row(y), rgb_bytes(rows.width())) != 0) {
                return false;
            }
        }
        return true;
    }
};

Picture encode_in_bands(const Crop& crop, Size size, const std::optional<Earlier>& earlier) {
    const Scaler scaler(crop.size(), size);
    Picture picture{Format::Png, size};
    PngWriter png(size);
    for (Rect rows = png.next(); !rows.empty(); rows = png.next()) {
        const bool kept =
            earlier && earlier->picture.size == size && earlier->shows(crop, scaler.sources_of(rows));
        picture.bands.push_back(
            kept ? png.copy(earlier->picture.bytes, earlier->picture.bands.at(picture.bands.size()))
                 : png.add(scaler.scale(crop, rows)));
    }
    picture.bytes = std::move(png).finish();
    return picture;
}

/// Encodes at `quality`, then lowers the quality until the picture fits `max_bytes`, but not below 50.
Picture encode_lossy(const Crop& crop, Size size, const PictureOptions& options, int quality) {
    const Frame pixels = Scaler(crop.size(), size).scale(crop, all_of(size));
    const auto encode = options.format == Format::Jpeg ? encode_jpeg : encode_webp;
    Picture picture{options.format, size, quality, encode(pixels, quality)};
    for (const int lower : {80, 70, 60, 50}) {
        if (picture.bytes.size() > options.max_bytes.value_or(SIZE_MAX) && lower < picture.quality) {
            picture = {options.format, size, lower, encode(pixels, lower)};
        }
    }
    return picture;
}

Picture encode_within(const Crop& crop, const PictureOptions& options,
                      const std::optional<Earlier>& earlier) {
    const auto encode = [&](Size size, int quality) {
        return options.format == Format::Png ? encode_in_bands(crop, size, earlier)
                                             : encode_lossy(crop, size, options, quality);
    };
    const std::size_t limit = options.max_bytes.value_or(SIZE_MAX);
    Picture picture = encode(options.size, options.quality);
    double factor = 1;
    while (picture.bytes.size() > limit) {
        if (picture.size == Size{1, 1}) {
            throw invalid("max_bytes", Problem::OutOfRange,
                          "No picture fits in max_bytes. Allow at least 1000.");
        }
        // File size is roughly proportional to area. Aim 5% low, to make another attempt less likely.
        factor *= 0.95 * std::sqrt(static_cast<double>(limit) / static_cast<double>(picture.bytes.size()));
        picture = encode(times(options.size, factor), picture.quality.value_or(options.quality));
    }
    return picture;
}

}  // namespace

Picture render(const Frame& frame, const std::optional<Pointer>& pointer, const PictureOptions& options,
               const Picture* earlier) {
    check_options(frame, options);
    const Crop crop(frame, options.source, pointer);
    std::optional<Earlier> before;
    if (earlier != nullptr && earlier->origin.options == options) {
        before.emplace(
            Earlier{*earlier, Crop(earlier->origin.frame, options.source, earlier->origin.pointer)});
    }
    Picture picture = before && before->shows(crop, all_of(crop.size()))
                          ? before->picture
                          : encode_within(crop, options, before);
    picture.origin = {frame, pointer, options};
    return picture;
}

Size default_picture_size(Size desktop) {
    const double area = static_cast<double>(desktop.width) * desktop.height;
    constexpr int max_area = 1280 * 720;
    if (area <= max_area) {
        return desktop;
    }
    // Round down to stay within max_area. Adding 1e-6 stops 1279.9999 from becoming 1279.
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
