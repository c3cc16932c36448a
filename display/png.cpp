// libpng can only compress with zlib, which takes several times as long as ISA-L.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "common/error.hpp"
#include "display/encode.hpp"
#include "display/scratch.hpp"

namespace screenhost::display {
namespace {

enum class RowFilter : std::uint8_t { None = 0, Up = 2 };

/// Rows are filtered and compressed in strips of about this size, which stay in the CPU's cache.
constexpr std::size_t strip_bytes = 256 << 10;
constexpr std::size_t chunk_bytes = 64 << 10;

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

/// Text and widgets repeat exactly, and a filter only hides that from the compressor. From one row
/// to the next they stay the same or jump, where a photograph takes small steps.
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

/// Writes the filter's byte and the filtered row.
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

/// Compresses what it is given into IDAT chunks.
class Deflater {
public:
    explicit Deflater(std::string& png) : png_(png) {
        isal_deflate_init(stream_);
        stream_->gzip_flag = IGZIP_ZLIB;
        stream_->level = 2;
        stream_->level_buf = tables_.data();
        stream_->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    }

    void add(std::uint8_t* bytes, std::size_t size, bool last) {
        stream_->next_in = bytes;
        stream_->avail_in = static_cast<std::uint32_t>(size);
        stream_->end_of_stream = last ? 1 : 0;
        while (last ? stream_->internal_state.state != ZSTATE_END : stream_->avail_in > 0) {
            stream_->next_out = chunk_.data();
            stream_->avail_out = chunk_bytes;
            if (const int status = isal_deflate(stream_); status != COMP_OK) {
                throw Error(Code::Internal,
                            "PNG compression failed with code " + std::to_string(status) + ".");
            }
            if (const std::size_t made = chunk_bytes - stream_->avail_out; made > 0) {
                append_chunk(png_, "IDAT", {reinterpret_cast<const char*>(chunk_.data()), made});
            }
        }
    }

private:
    std::string& png_;
    Scratch state_{sizeof(isal_zstream)};
    Scratch tables_{ISAL_DEF_LVL2_DEFAULT};
    Scratch chunk_{chunk_bytes};
    isal_zstream* stream_ = new (state_.data()) isal_zstream;
};

}  // namespace

bool is_photographic(const Frame& frame) {
    int lead = 0;
    for (int y = 1; y < frame.size.height; y += 7) {
        const std::size_t length = rgb_bytes(frame.size.width);
        lead += is_photographic_row(frame.pixel(0, y), frame.pixel(0, y - 1), length) ? 1 : -1;
    }
    return lead > 0;
}

std::string encode_png(const Frame& frame) {
    std::string png = "\x89PNG\r\n\x1A\n";
    // Room for a photograph. Pages that are never written cost nothing.
    png.reserve(frame.rgb.size() * 3 / 4);

    std::string header;
    append_big_endian(header, frame.size.width);
    append_big_endian(header, frame.size.height);
    header.append({8, 2, 0, 0, 0});  // 8 bits a channel, RGB, not interlaced
    append_chunk(png, "IHDR", header);

    const std::size_t line = rgb_bytes(frame.size.width) + 1;
    const Scratch strip(strip_bytes + line);
    Deflater deflater(png);
    std::size_t filled = 0;
    for (int y = 0; y < frame.size.height; ++y) {
        filter_row(frame, y, strip.data() + filled);
        filled += line;
        if (const bool last = y + 1 == frame.size.height; last || filled >= strip_bytes) {
            deflater.add(strip.data(), filled, last);
            filled = 0;
        }
    }
    append_chunk(png, "IEND", "");
    return png;
}

}  // namespace screenhost::display
