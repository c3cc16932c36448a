// This file writes PNGs without libpng, which can only compress with zlib. ISA-L is several times as fast.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include "common/error.hpp"
#include "display/encode.hpp"
#include "display/scratch.hpp"

namespace screenhost::display {
namespace {

enum class RowFilter : std::uint8_t { None = 0, Up = 2 };

/// The uncompressed size of one band of rows. It fits in the CPU's cache and is tall enough for a line of
/// text. Smaller bands compress worse.
constexpr std::size_t band_bytes = 192 << 10;
static_assert(band_bytes > rgb_bytes(max_side));

void append_big_endian(std::string& out, std::uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) {
        out.push_back(static_cast<char>(value >> shift));
    }
}

void append_chunk(std::string& out, std::string_view type, std::string_view data) {
    append_big_endian(out, static_cast<std::uint32_t>(data.size()));
    const std::size_t start = out.size();
    out.append(type).append(data);
    append_big_endian(
        out, crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(&out[start]), out.size() - start));
}

/// Whether a row looks like a photograph, whose pixels differ only slightly from the row above. Text and
/// widgets stay the same or jump, and compress better unfiltered: a PNG filter hides their exact repeats.
bool is_photographic_row(const std::uint8_t* row, const std::uint8_t* above, std::size_t length) {
    constexpr int small_step = 8;
    int steps = 0;
    int jumps = 0;
    for (std::size_t at = 0; at < length; at += 31) {
        const int distance = std::abs(row[at] - above[at]);
        steps += distance > 0 && distance <= small_step ? 1 : 0;
        jumps += distance > small_step ? 1 : 0;
    }
    return steps * 2 > jumps;
}

/// Writes row `y` as PNG stores it: one byte for the filter type, then the filtered pixels.
void filter_row(const Frame& frame, int y, std::uint8_t* __restrict out) {
    const std::size_t length = rgb_bytes(frame.size.width);
    const std::uint8_t* row = frame.pixel(0, y);
    const std::uint8_t* above = frame.pixel(0, std::max(y - 1, 0));
    const bool filtered =
        y > 0 && (std::memcmp(row, above, length) == 0 || is_photographic_row(row, above, length));
    *out++ = static_cast<std::uint8_t>(filtered ? RowFilter::Up : RowFilter::None);
    if (filtered) {
        std::transform(row, row + length, above, out, std::minus<std::uint8_t>());
    } else {
        std::copy_n(row, length, out);
    }
}

/// Appends `bytes` as an IDAT chunk whose deflate blocks refer to no earlier data and end on a byte boundary.
void append_compressed(std::string& png, std::span<std::uint8_t> bytes) {
    // In the worst case deflate stores the data uncompressed, which adds a few bytes per 64 KiB.
    const std::size_t room = bytes.size() + 1024;
    const Scratch memory(sizeof(isal_zstream) + ISAL_DEF_LVL2_DEFAULT + room);
    auto* const stream = new (memory.data()) isal_zstream;
    std::uint8_t* const out = memory.data() + sizeof(isal_zstream) + ISAL_DEF_LVL2_DEFAULT;
    isal_deflate_stateless_init(stream);
    stream->level = 2;
    stream->level_buf = memory.data() + sizeof(isal_zstream);
    stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream->flush = FULL_FLUSH;
    stream->next_in = bytes.data();
    stream->avail_in = static_cast<std::uint32_t>(bytes.size());
    stream->next_out = out;
    stream->avail_out = static_cast<std::uint32_t>(room);
    if (const int status = isal_deflate_stateless(stream); status != COMP_OK) {
        throw Error(Code::Internal, "PNG compression failed with code " + std::to_string(status) + ".");
    }
    append_chunk(png, "IDAT", {reinterpret_cast<const char*>(out), stream->total_out});
}

/// Returns the size of the rows after filtering, which puts a filter-type byte in front of each row.
std::size_t filtered_bytes(Rect rows) {
    return (rgb_bytes(rows.width()) + 1) * rows.height();
}

}  // namespace

bool is_photographic(const Frame& frame) {
    int lead = 0;
    for (int y = 1; y < frame.size.height; y += 7) {
        const std::size_t length = rgb_bytes(frame.size.width);
        lead += is_photographic_row(frame.pixel(0, y), frame.pixel(0, y - 1), length) ? 1 : -1;
    }
    return lead > 0;
}

PngWriter::PngWriter(Size size) : size_(size), png_("\x89PNG\r\n\x1A\n") {
    // Reserve enough for a photograph. Memory pages that are never written cost nothing.
    png_.reserve(rgb_bytes(size) * 3 / 4);
    std::string header;
    append_big_endian(header, size.width);
    append_big_endian(header, size.height);
    header.append({8, 2, 0, 0, 0});  // 8 bits a channel, RGB, not interlaced
    append_chunk(png_, "IHDR", header);
    append_chunk(png_, "IDAT", "\x78\x01");  // zlib's header
}

Rect PngWriter::next() const {
    const auto rows = static_cast<int>(band_bytes / (rgb_bytes(size_.width) + 1));
    return {0, rows_done_, size_.width, std::min(rows_done_ + rows, size_.height)};
}

PngWriter::Band PngWriter::add(const Frame& rows) {
    const Scratch memory(band_bytes);
    const std::span filtered(memory.data(), filtered_bytes(next()));
    for (int y = 0; y < rows.size.height; ++y) {
        filter_row(rows, y, &filtered[filtered_bytes({0, 0, size_.width, y})]);
    }
    const std::size_t offset = png_.size();
    append_compressed(png_, filtered);
    return close_band(offset, isal_adler32(1, filtered.data(), filtered.size()));
}

PngWriter::Band PngWriter::copy(std::string_view png, Band band) {
    const std::size_t offset = png_.size();
    png_.append(png.substr(band.offset, band.length));
    return close_band(offset, band.adler);
}

PngWriter::Band PngWriter::close_band(std::size_t offset, std::uint32_t adler) {
    adler_ = adler32_combine(adler_, adler, static_cast<z_off_t>(filtered_bytes(next())));
    rows_done_ = next().y1;
    return {offset, png_.size() - offset, adler};
}

std::string PngWriter::finish() && {
    std::string end{3, 0};  // An empty last block
    append_big_endian(end, adler_);
    append_chunk(png_, "IDAT", end);
    append_chunk(png_, "IEND", "");
    return std::move(png_);
}

std::string encode_png(const Frame& frame) {
    PngWriter png(frame.size);
    for (Rect band = png.next(); !band.empty(); band = png.next()) {
        const Size size{band.width(), band.height()};
        png.add({size, {frame.pixel(0, band.y0), rgb_bytes(size)}});
    }
    return std::move(png).finish();
}

}  // namespace screenhost::display
