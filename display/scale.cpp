// This file scales pictures without libyuv, whose scaler darkens colours (white becomes 253) and needs the
// whole frame at four bytes per pixel.
#include "display/scale.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include <tmmintrin.h>

#include "common/error.hpp"
#include "display/scratch.hpp"

namespace screenhost::display {
namespace {

/// The weight that stands for 1.0. Weights are signed bytes, as the fastest SIMD multiply (pmaddubsw) needs.
constexpr int full_weight = 64;
/// How many vectors are computed before any is stored. This measured twice as fast as one at a time.
constexpr std::size_t batch = 4;
constexpr std::size_t pixel_group = 4 * batch;
/// Vector loads and stores run up to this far past the end of a row.
constexpr std::size_t row_slack = 16 * batch;

/// The filter for one axis: each output pixel is a weighted sum of consecutive source pixels, called taps.
/// Taps are stored in pairs, since one instruction multiplies and adds two.
struct Taps {
    std::size_t pairs = 0;
    /// For each output pixel, the index of its first source pixel. Padded to a multiple of pixel_group.
    std::vector<int> first;
    /// Indexed by pair, then output pixel. An entry has the pair's two weights four times: R, G, B, unused.
    std::vector<std::array<std::int8_t, 8>> weights;

    const void* of(std::size_t pair, std::size_t output) const {
        return &weights[pair * first.size() + output];
    }
};

double catmull_rom(double distance) {
    const double d = std::abs(distance);
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
}

/// Fills `shares` with the weights of the source pixels that make pixel `output`. Returns the first's index.
int shares_of(std::int64_t output, std::int64_t from, std::int64_t to, std::vector<double>& shares) {
    if (to <= from) {
        // Measure in units of 1/`to` of a source pixel, so that every pixel boundary is an integer.
        const std::int64_t begin = output * from;
        const std::int64_t end = begin + from;
        shares.clear();
        for (std::int64_t edge = begin / to * to; edge < end; edge += to) {
            const std::int64_t overlap = std::min(end, edge + to) - std::max(begin, edge);
            shares.push_back(static_cast<double>(overlap) / static_cast<double>(from));
        }
        return static_cast<int>(begin / to);
    }
    const double centre = static_cast<double>((2 * output + 1) * from) / static_cast<double>(2 * to) - 0.5;
    const int start = static_cast<int>(std::floor(centre)) - 1;
    const int first = std::max(start, 0);
    shares.assign(4, 0);
    for (int source = start; source < start + 4; ++source) {
        shares[std::clamp(source, 0, static_cast<int>(from) - 1) - first] += catmull_rom(source - centre);
    }
    return first;
}

Taps make_taps(int from, int to) {
    Taps taps;
    taps.first.resize((static_cast<std::size_t>(to) + pixel_group - 1) / pixel_group * pixel_group);
    std::vector<double> shares;
    for (int output = 0; output < to; ++output) {
        taps.first[output] = shares_of(output, from, to, shares);
        taps.pairs = std::max(taps.pairs, (shares.size() + 1) / 2);
        taps.weights.resize(taps.pairs * taps.first.size());
        // Rounding the running total makes the weights add up to exactly one.
        double total = 0;
        long given = 0;
        for (std::size_t tap = 0; tap < shares.size(); ++tap) {
            total += shares[tap];
            const long due = std::lround(total * full_weight);
            auto& weights = taps.weights[tap / 2 * taps.first.size() + output];
            for (std::size_t lane = tap % 2; lane < weights.size(); lane += 2) {
                weights[lane] = static_cast<std::int8_t>(due - given);
            }
            given = due;
        }
    }
    return taps;
}

__m128i load_16(const void* bytes) {
    return _mm_loadu_si128(static_cast<const __m128i*>(bytes));
}

void store_16(void* bytes, __m128i value) {
    _mm_storeu_si128(static_cast<__m128i*>(bytes), value);
}

__m128i load_8_twice(const void* low, const void* high) {
    const __m128 half = _mm_castsi128_ps(_mm_loadl_epi64(static_cast<const __m128i*>(low)));
    return _mm_castps_si128(_mm_loadh_pi(half, static_cast<const __m64*>(high)));
}

/// Sixteen running sums of weighted bytes.
struct Sums {
    __m128i low = _mm_setzero_si128();
    __m128i high = _mm_setzero_si128();

    [[gnu::target("ssse3")]] static void add(__m128i& sums, __m128i byte_pairs, __m128i weights) {
        sums = _mm_add_epi16(sums, _mm_maddubs_epi16(byte_pairs, weights));
    }

    [[gnu::target("ssse3")]] __m128i rounded() const {
        const __m128i divide = _mm_set1_epi16(0x8000 / full_weight);
        return _mm_packus_epi16(_mm_mulhrs_epi16(low, divide), _mm_mulhrs_epi16(high, divide));
    }
};

// Below, `Pairs` fixes the number of tap pairs so that the inner loops unroll. 0 means use `taps.pairs`.

/// Mixes source rows of `length` bytes into output row `y`.
template <std::size_t Pairs>
[[gnu::target("ssse3")]] void mix_rows(const std::uint8_t* const* rows, std::size_t length, const Taps& taps,
                                       int y, std::uint8_t* __restrict out) {
    const std::size_t pairs = Pairs != 0 ? Pairs : taps.pairs;
    std::size_t at = 0;
    for (; at + batch * 16 <= length; at += batch * 16) {
        std::array<Sums, batch> sums;
        for (std::size_t pair = 0; pair < pairs; ++pair) {
            const __m128i weights = load_8_twice(taps.of(pair, y), taps.of(pair, y));
            for (std::size_t part = 0; part < batch; ++part) {
                const __m128i upper = load_16(rows[2 * pair] + at + part * 16);
                const __m128i lower = load_16(rows[2 * pair + 1] + at + part * 16);
                Sums::add(sums[part].low, _mm_unpacklo_epi8(upper, lower), weights);
                Sums::add(sums[part].high, _mm_unpackhi_epi8(upper, lower), weights);
            }
        }
        for (std::size_t part = 0; part < batch; ++part) {
            store_16(out + at + part * 16, sums[part].rounded());
        }
    }
    for (; at < length; ++at) {
        int sum = full_weight / 2;
        for (std::size_t tap = 0; tap < 2 * pairs; ++tap) {
            sum += rows[tap][at] * static_cast<const std::int8_t*>(taps.of(tap / 2, y))[tap % 2];
        }
        out[at] = static_cast<std::uint8_t>(std::clamp(sum / full_weight, 0, 255));
    }
}

template <std::size_t Pairs>
[[gnu::target("ssse3")]] void mix_columns(const std::uint8_t* row, const Taps& taps,
                                          std::uint8_t* __restrict out) {
    const std::size_t pairs = Pairs != 0 ? Pairs : taps.pairs;
    const __m128i pair_channels = _mm_setr_epi8(0, 3, 1, 4, 2, 5, -1, -1, 8, 11, 9, 12, 10, 13, -1, -1);
    const __m128i drop_spares = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
    for (std::size_t x = 0; x < taps.first.size(); x += pixel_group) {
        std::array<Sums, batch> sums;
        for (std::size_t pair = 0; pair < pairs; ++pair) {
            const std::uint8_t* start = row + pair * rgb_bytes(2);
            for (std::size_t part = 0; part < batch; ++part) {
                const std::size_t at = x + part * 4;
                const int* first = &taps.first[at];
                const __m128i left = load_8_twice(start + rgb_bytes(first[0]), start + rgb_bytes(first[1]));
                const __m128i right = load_8_twice(start + rgb_bytes(first[2]), start + rgb_bytes(first[3]));
                Sums::add(sums[part].low, _mm_shuffle_epi8(left, pair_channels), load_16(taps.of(pair, at)));
                Sums::add(sums[part].high, _mm_shuffle_epi8(right, pair_channels),
                          load_16(taps.of(pair, at + 2)));
            }
        }
        for (const Sums& four_pixels : sums) {
            store_16(out, _mm_shuffle_epi8(four_pixels.rounded(), drop_spares));
            out += rgb_bytes(4);
        }
    }
}

}  // namespace

struct Scaler::Weights {
    Taps down;
    Taps across;
};

Scaler::Scaler(Size from, Size to) : from_(from), to_(to) {
    if (from == to) {
        return;
    }
    if (!__builtin_cpu_supports("ssse3")) {
        throw Error(
            Code::Internal,
            "Scaling a screenshot needs a CPU with SSSE3. If this host is a VM, give it a newer CPU model.");
    }
    weights_ = std::make_unique<Weights>(
        Weights{make_taps(from.height, to.height), make_taps(from.width, to.width)});
}

Scaler::~Scaler() = default;

Frame Scaler::scale(const Crop& source, Rect rows) const {
    const Size size{to_.width, rows.height()};
    const auto pixels = std::make_shared<Scratch>(rgb_bytes(size) + row_slack);
    if (weights_) {
        resample(source, rows, pixels->data());
    } else {
        for (int y = 0; y < size.height; ++y) {
            std::memcpy(pixels->data() + rgb_bytes(Size{size.width, y}), source.row(rows.y0 + y),
                        rgb_bytes(size.width));
        }
    }
    return {size, {pixels->data(), rgb_bytes(size)}, pixels};
}

Rect Scaler::sources_of(Rect rows) const {
    if (!weights_) {
        return rows;
    }
    const Taps& down = weights_->down;
    const int end = down.first[rows.y1 - 1] + 2 * static_cast<int>(down.pairs);
    return {0, down.first[rows.y0], from_.width, std::min(end, from_.height)};
}

void Scaler::resample(const Crop& source, Rect rows, std::uint8_t* out) const {
    const auto& [down, across] = *weights_;
    const auto vertical = down.pairs == 1 ? mix_rows<1> : down.pairs == 2 ? mix_rows<2> : mix_rows<0>;
    const auto horizontal = across.pairs == 1   ? mix_columns<1>
                            : across.pairs == 2 ? mix_columns<2>
                                                : mix_columns<0>;
    // Taps past the last row or column have zero weight but are still read, so they need valid memory.
    std::vector<const std::uint8_t*> taken(2 * down.pairs);
    std::vector<std::uint8_t> mixed(rgb_bytes(from_.width) + across.pairs * rgb_bytes(2) + row_slack);
    for (int y = rows.y0; y < rows.y1; ++y, out += rgb_bytes(to_.width)) {
        int next = down.first[y];
        for (const std::uint8_t*& row : taken) {
            row = source.row(std::min(next++, from_.height - 1));
        }
        vertical(taken.data(), rgb_bytes(from_.width), down, y, mixed.data());
        horizontal(mixed.data(), across, out);
    }
}

}  // namespace screenhost::display
