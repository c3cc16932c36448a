// libyuv's scaler does not do this job: it darkens every colour (white becomes 253), skips pixels
// at most ratios above 2, and shifts an enlarged picture by up to half a source pixel.
#include "display/scale.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <emmintrin.h>

#include "display/scratch.hpp"

namespace screenhost::display {
namespace {

constexpr int weight_bits = 14;
/// Vector loads and stores run this far past the end of a row.
constexpr std::size_t row_slack = 32;

/// How each output pixel of one axis is mixed from a run of source pixels. Taps come in pairs,
/// since one instruction multiplies and adds two.
struct Taps {
    int pairs = 0;
    std::vector<int> first;
    std::vector<std::int16_t> weights;

    const std::int16_t* of(int output) const { return &weights[std::size_t{2} * pairs * output]; }
};

double catmull_rom(double distance) {
    const double d = std::abs(distance);
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
}

/// Fills `shares` with the part that each source pixel has in `output`, and returns the first one.
int shares_of(std::int64_t output, std::int64_t from, std::int64_t to, std::vector<double>& shares) {
    if (to <= from) {
        // In units of 1/to of a source pixel, every edge is a whole number.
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
    std::vector<double> shares;
    for (int output = 0; output < to; ++output) {
        taps.first.push_back(shares_of(output, from, to, shares));
        taps.pairs = std::max(taps.pairs, static_cast<int>(shares.size() + 1) / 2);
    }
    taps.weights.reserve(std::size_t{2} * taps.pairs * to);
    for (int output = 0; output < to; ++output) {
        shares_of(output, from, to, shares);
        shares.resize(std::size_t{2} * taps.pairs);
        // Rounding the running total makes the weights add up to exactly one.
        double total = 0;
        long given = 0;
        for (const double share : shares) {
            total += share;
            const long due = std::lround(total * (1 << weight_bits));
            taps.weights.push_back(static_cast<std::int16_t>(due - given));
            given = due;
        }
    }
    return taps;
}

__m128i load_16(const void* bytes) {
    return _mm_loadu_si128(static_cast<const __m128i*>(bytes));
}

__m128i load_8(const void* bytes) {
    return _mm_loadl_epi64(static_cast<const __m128i*>(bytes));
}

__m128i weight_pair(const std::int16_t* weights) {
    return _mm_shuffle_epi32(_mm_loadu_si32(weights), 0);
}

__m128i rounding() {
    return _mm_set1_epi32(1 << (weight_bits - 1));
}

__m128i narrow_sums(__m128i low, __m128i high) {
    return _mm_packs_epi32(_mm_srai_epi32(low, weight_bits), _mm_srai_epi32(high, weight_bits));
}

// `Pairs` is the number of tap pairs where that is known, so that the inner loops unroll; else 0.

/// Mixes rows of `length` bytes into one row of 16-bit values.
template <int Pairs>
void mix_rows(const std::vector<const std::uint8_t*>& rows, const std::int16_t* weights, std::size_t length,
              std::int16_t* __restrict out) {
    const std::size_t taps = Pairs != 0 ? std::size_t{2} * Pairs : rows.size();
    const __m128i zero = _mm_setzero_si128();
    std::size_t at = 0;
    for (; at + 16 <= length; at += 16) {
        __m128i sums[] = {rounding(), rounding(), rounding(), rounding()};
        for (std::size_t tap = 0; tap < taps; tap += 2) {
            const __m128i upper = load_16(rows[tap] + at);
            const __m128i lower = load_16(rows[tap + 1] + at);
            const __m128i low = _mm_unpacklo_epi8(upper, lower);
            const __m128i high = _mm_unpackhi_epi8(upper, lower);
            const __m128i pair = weight_pair(weights + tap);
            sums[0] = _mm_add_epi32(sums[0], _mm_madd_epi16(_mm_unpacklo_epi8(low, zero), pair));
            sums[1] = _mm_add_epi32(sums[1], _mm_madd_epi16(_mm_unpackhi_epi8(low, zero), pair));
            sums[2] = _mm_add_epi32(sums[2], _mm_madd_epi16(_mm_unpacklo_epi8(high, zero), pair));
            sums[3] = _mm_add_epi32(sums[3], _mm_madd_epi16(_mm_unpackhi_epi8(high, zero), pair));
        }
        _mm_storeu_si128(reinterpret_cast<__m128i*>(out + at), narrow_sums(sums[0], sums[1]));
        _mm_storeu_si128(reinterpret_cast<__m128i*>(out + at + 8), narrow_sums(sums[2], sums[3]));
    }
    for (; at < length; ++at) {
        int sum = 1 << (weight_bits - 1);
        for (std::size_t tap = 0; tap < taps; ++tap) {
            sum += rows[tap][at] * weights[tap];
        }
        out[at] = static_cast<std::int16_t>(sum >> weight_bits);
    }
}

/// Mixes the pixels of one row. It writes one byte past the last pixel.
template <int Pairs>
void mix_columns(const std::int16_t* row, const Taps& taps, std::uint8_t* __restrict out) {
    const int pairs = Pairs != 0 ? Pairs : taps.pairs;
    const std::int16_t* weights = taps.of(0);
    for (const int first : taps.first) {
        const std::int16_t* pixel = row + rgb_bytes(first);
        __m128i sum = rounding();
        for (int pair = 0; pair < pairs; ++pair, pixel += 6, weights += 2) {
            const __m128i both = _mm_unpacklo_epi16(load_8(pixel), load_8(pixel + 3));
            sum = _mm_add_epi32(sum, _mm_madd_epi16(both, weight_pair(weights)));
        }
        const __m128i words = narrow_sums(sum, sum);
        _mm_storeu_si32(out, _mm_packus_epi16(words, words));
        out += 3;
    }
}

void resample(const Cutout& source, Size size, std::uint8_t* out) {
    const Size from = source.size();
    const Taps down = make_taps(from.height, size.height);
    const Taps across = make_taps(from.width, size.width);
    const auto vertical = down.pairs == 1 ? mix_rows<1> : down.pairs == 2 ? mix_rows<2> : mix_rows<0>;
    const auto horizontal = across.pairs == 1   ? mix_columns<1>
                            : across.pairs == 2 ? mix_columns<2>
                                                : mix_columns<0>;

    // Taps past the last row or column have no weight, but are still read.
    std::vector<const std::uint8_t*> rows(std::size_t{2} * down.pairs);
    std::vector<std::int16_t> mixed(rgb_bytes(from.width + 2 * across.pairs) + row_slack);
    for (int y = 0; y < size.height; ++y, out += rgb_bytes(size.width)) {
        int next = down.first[y];
        for (const std::uint8_t*& row : rows) {
            row = source.row(std::min(next++, from.height - 1));
        }
        vertical(rows, down.of(y), rgb_bytes(from.width), mixed.data());
        horizontal(mixed.data(), across, out);
    }
}

}  // namespace

Frame scale(const Cutout& source, Size size) {
    const auto pixels = std::make_shared<Scratch>(rgb_bytes(size) + row_slack);
    if (size == source.size()) {
        for (int y = 0; y < size.height; ++y) {
            std::memcpy(pixels->data() + rgb_bytes(Size{size.width, y}), source.row(y),
                        rgb_bytes(size.width));
        }
    } else {
        resample(source, size, pixels->data());
    }
    return {size, {pixels->data(), rgb_bytes(size)}, pixels};
}

}  // namespace screenhost::display
