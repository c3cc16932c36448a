#include "tests/support/pixels.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

namespace screenhost::test {
namespace {

std::size_t offset_of(Size size, Point point) {
    if (point.x < 0 || point.y < 0 || point.x >= size.width || point.y >= size.height) {
        throw std::out_of_range("No pixel at " + std::to_string(point.x) + "," + std::to_string(point.y));
    }
    return (static_cast<std::size_t>(point.y) * size.width + point.x) * 3;
}

Pixels blank_pixels(Size size) {
    return {size, std::vector<std::uint8_t>(std::size_t{3} * size.width * size.height)};
}

template <typename Matches>
std::optional<Rect> box_round(Size size, Matches matches) {
    Rect box{size.width, size.height, 0, 0};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            if (matches(Point{x, y})) {
                box = {std::min(box.x0, x), std::min(box.y0, y), std::max(box.x1, x + 1), y + 1};
            }
        }
    }
    return box.empty() ? std::nullopt : std::optional(box);
}

Pixels decode_png(const std::uint8_t* bytes, std::size_t length) {
    png_image image{.version = PNG_IMAGE_VERSION};
    Pixels pixels;
    if (png_image_begin_read_from_memory(&image, bytes, length) != 0) {
        image.format = PNG_FORMAT_RGB;
        pixels = blank_pixels({static_cast<int>(image.width), static_cast<int>(image.height)});
        png_image_finish_read(&image, nullptr, pixels.rgb.data(), 0, nullptr);
    }
    if (image.warning_or_error != 0) {
        throw std::runtime_error(std::string("Bad PNG: ") + image.message);
    }
    return pixels;
}

Pixels decode_jpeg(const std::uint8_t* bytes, std::size_t length) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    Size size;
    int sampling = 0;
    int space = 0;
    if (tjDecompressHeader3(decoder.get(), bytes, length, &size.width, &size.height, &sampling, &space) ==
        0) {
        Pixels pixels = blank_pixels(size);
        if (tjDecompress2(decoder.get(), bytes, length, pixels.rgb.data(), 0, 0, 0, TJPF_RGB, 0) == 0) {
            return pixels;
        }
    }
    throw std::runtime_error(std::string("Bad JPEG: ") + tjGetErrorStr2(decoder.get()));
}

Pixels decode_webp(const std::uint8_t* bytes, std::size_t length) {
    if (Size size; WebPGetInfo(bytes, length, &size.width, &size.height) != 0) {
        Pixels pixels = blank_pixels(size);
        if (WebPDecodeRGBInto(bytes, length, pixels.rgb.data(), pixels.rgb.size(), size.width * 3) !=
            nullptr) {
            return pixels;
        }
    }
    throw std::runtime_error("Bad WebP");
}

}  // namespace

int colour_distance(Colour a, Colour b) {
    int distance = 0;
    for (const int shift : {16, 8, 0}) {
        const int difference = static_cast<int>((a >> shift) & 0xFF) - static_cast<int>((b >> shift) & 0xFF);
        distance = std::max(distance, std::abs(difference));
    }
    return distance;
}

Pixels Pixels::filled(Size size, Colour colour) {
    Pixels pixels = blank_pixels(size);
    pixels.fill({0, 0, size.width, size.height}, colour);
    return pixels;
}

Colour Pixels::at(Point point) const {
    const std::uint8_t* pixel = &rgb[offset_of(size, point)];
    return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

void Pixels::fill(Rect area, Colour colour) {
    for (int y = area.y0; y < area.y1; ++y) {
        for (int x = area.x0; x < area.x1; ++x) {
            std::uint8_t* pixel = &rgb[offset_of(size, {x, y})];
            pixel[0] = colour >> 16;
            pixel[1] = colour >> 8;
            pixel[2] = colour;
        }
    }
}

std::optional<Rect> Pixels::find(Colour colour, int tolerance) const {
    return box_round(size, [&](Point point) { return colour_distance(at(point), colour) <= tolerance; });
}

std::optional<Rect> Pixels::difference(const Pixels& other) const {
    if (size != other.size) {
        throw std::invalid_argument("The pictures differ in size");
    }
    return box_round(size, [&](Point point) { return at(point) != other.at(point); });
}

Pixels decode_image(std::string_view bytes) {
    const auto decode = bytes.starts_with("\x89PNG") ? decode_png
                        : bytes.starts_with("RIFF")  ? decode_webp
                                                     : decode_jpeg;
    return decode(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

}  // namespace screenhost::test
