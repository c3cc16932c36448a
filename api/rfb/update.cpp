#include "api/rfb/update.hpp"

#include <cstring>

#include "display/encode.hpp"

namespace screenhost::api::rfb {
namespace {

constexpr std::int32_t raw_encoding = 0;
constexpr std::int32_t tight_png_encoding = -260;
constexpr std::int32_t lowest_quality_encoding = -32;
constexpr std::int32_t highest_quality_encoding = -23;
constexpr std::int32_t size_encoding = -223;
constexpr std::int32_t cursor_encoding = -239;
constexpr std::int32_t title_encoding = -307;

constexpr char tight_fill = '\x80';
constexpr char tight_jpeg = '\x90';
constexpr char tight_png = '\xa0';
/// The most pixels in one Tight rectangle. Even noise then encodes to under the format's limit of 4 MiB.
constexpr int max_picture_pixels = 1 << 20;
/// Rectangles with fewer RGB bytes than this use PNG, since JPEG's tables would cost more than JPEG saves.
constexpr std::size_t least_jpeg_bytes = 32 << 10;
constexpr int view_quality = 85;

void put(std::string& out, std::int64_t number, int size) {
    for (int shift = 8 * (size - 1); shift >= 0; shift -= 8) {
        out.push_back(static_cast<char>(number >> shift));
    }
}

void put_text(std::string& out, const std::string& text) {
    put(out, std::ssize(text), 4);
    out += text;
}

void put_compact_length(std::string& out, std::size_t length) {
    for (int i = 0; i < 2 && length > 0x7f; ++i, length >>= 7) {
        out.push_back(static_cast<char>(length | 0x80));
    }
    out.push_back(static_cast<char>(length));
}

}  // namespace

Abilities::Abilities(const SetEncodings& message)
    : png(message.offered.contains(tight_png_encoding)),
      jpeg(message.offered.lower_bound(lowest_quality_encoding) !=
           message.offered.upper_bound(highest_quality_encoding)),
      cursor(message.offered.contains(cursor_encoding)),
      resize(message.offered.contains(size_encoding)),
      title(message.offered.contains(title_encoding)) {}

std::string server_init(Size size, const std::string& title) {
    const PixelFormat format;
    std::string out;
    put(out, size.width, 2);
    put(out, size.height, 2);
    out.append({32, 24, 0, 1});  // bits, depth, big-endian, true colour
    for (const int max : format.max) {
        put(out, max, 2);
    }
    for (const int shift : format.shift) {
        put(out, shift, 1);
    }
    put(out, 0, 3);
    put_text(out, title);
    return out;
}

void Update::begin_rectangle(Point at, Size size, std::int32_t encoding) {
    ++rectangles_;
    for (const int number : {at.x, at.y, size.width, size.height}) {
        put(bytes_, number, 2);
    }
    put(bytes_, encoding, 4);
}

void Update::add_patch(const display::Patch& patch) {
    const display::Frame& whole = patch.pixels;
    if (!abilities_.png || format_.bytes != 4 || format_.max != PixelFormat().max) {
        begin_rectangle(patch.at, whole.size, raw_encoding);
        add_pixels(whole.rgb);
        return;
    }
    const int most_rows = max_picture_pixels / whole.size.width;
    for (int y = 0; y < whole.size.height; y += most_rows) {
        const Size size{whole.size.width, std::min(most_rows, whole.size.height - y)};
        add_picture({patch.at.x, patch.at.y + y}, {size, {whole.pixel(0, y), display::rgb_bytes(size)}});
    }
}

void Update::add_picture(Point at, const display::Frame& pixels) {
    begin_rectangle(at, pixels.size, tight_png_encoding);
    const std::span<const std::uint8_t> rgb = pixels.rgb;
    if (std::equal(rgb.begin() + 3, rgb.end(), rgb.begin())) {
        bytes_.push_back(tight_fill);
        bytes_.append(rgb.begin(), rgb.begin() + 3);
        return;
    }
    const bool lossy = abilities_.jpeg && rgb.size() >= least_jpeg_bytes && display::is_photographic(pixels);
    const std::string picture =
        lossy ? display::encode_jpeg(pixels, view_quality) : display::encode_png(pixels);
    bytes_.push_back(lossy ? tight_jpeg : tight_png);
    put_compact_length(bytes_, picture.size());
    bytes_ += picture;
}

void Update::add_pixels(std::span<const std::uint8_t> rgb) {
    std::array<std::array<std::uint32_t, 256>, 3> shares{};
    for (std::size_t channel = 0; channel < 3; ++channel) {
        for (std::uint32_t value = 0; value < 256; ++value) {
            const std::uint32_t share = (value * format_.max[channel] + 127) / 255 << format_.shift[channel];
            shares[channel][value] =
                format_.big_endian ? __builtin_bswap32(share) >> (32 - 8 * format_.bytes) : share;
        }
    }
    // Each pixel is copied as 4 bytes, whatever its real size, so the buffer needs 3 spare bytes at the end.
    const std::size_t start = bytes_.size();
    const std::size_t end = start + rgb.size() / 3 * format_.bytes;
    bytes_.resize(end + 3);
    char* out = bytes_.data() + start;
    for (std::size_t i = 0; i < rgb.size(); i += 3, out += format_.bytes) {
        const std::uint32_t pixel = shares[0][rgb[i]] | shares[1][rgb[i + 1]] | shares[2][rgb[i + 2]];
        std::memcpy(out, &pixel, 4);
    }
    bytes_.resize(end);
}

void Update::add_cursor(const display::PointerShape& shape) {
    begin_rectangle(shape.hotspot, shape.size, cursor_encoding);
    const int mask_row = (shape.size.width + 7) / 8;
    std::vector<std::uint8_t> rgb;
    std::vector<std::uint8_t> mask(static_cast<std::size_t>(mask_row) * shape.size.height);
    for (int y = 0; y < shape.size.height; ++y) {
        for (int x = 0; x < shape.size.width; ++x) {
            const std::uint32_t argb = shape.argb[y * shape.size.width + x];
            const std::uint32_t alpha = argb >> 24;
            for (const int shift : {16, 8, 0}) {
                rgb.push_back(std::min(255U, (argb >> shift & 0xff) * 255 / std::max(alpha, 1U)));
            }
            mask[y * mask_row + x / 8] |= alpha >= 128 ? 0x80 >> x % 8 : 0;
        }
    }
    add_pixels(rgb);
    bytes_.append(mask.begin(), mask.end());
}

void Update::add_title(const std::string& title) {
    begin_rectangle({}, {}, title_encoding);
    put_text(bytes_, title);
}

void Update::add_size(Size size) {
    begin_rectangle({}, size, size_encoding);
}

std::string Update::finish() && {
    bytes_[2] = static_cast<char>(rectangles_ >> 8);
    bytes_[3] = static_cast<char>(rectangles_);
    return rectangles_ > 0 ? std::move(bytes_) : std::string();
}

}  // namespace screenhost::api::rfb
