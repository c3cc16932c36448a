#pragma once

#include <algorithm>
#include <bit>

#include "machine/commands.hpp"

namespace screenhost::screens {

struct OutputWindow {
    std::uint64_t from = 0;
    std::size_t max_bytes = 65'536;
    /// Asks for the last `max_bytes` instead of the first.
    bool tail = false;
};

struct OutputSlice {
    std::string bytes;
    /// The offset at which the next read continues.
    std::uint64_t next = 0;
    /// The total length of the stream so far, in bytes.
    std::uint64_t total = 0;
    /// Some of what was asked for is no longer kept.
    bool dropped = false;
};

/// The last part of an output stream.
class OutputTail {
public:
    /// A chunk may overlap the bytes that are kept, or come after a gap.
    void append(const machine::OutputChunk& chunk) {
        if (chunk.offset > end()) {
            offset_ = chunk.offset;
            bytes_.clear();
        }
        bytes_.append(chunk.bytes, std::min<std::uint64_t>(end() - chunk.offset, chunk.bytes.size()));
        // Trim only at twice the limit, so that small chunks do not each cause a copy of the buffer.
        if (bytes_.size() > 2 * machine::kept_output_bytes) {
            machine::OutputChunk rest = kept();
            offset_ = rest.offset;
            bytes_ = std::move(rest.bytes);
        }
    }

    /// Returns the bytes in `window`, without splitting a UTF-8 character. Until the stream has `ended`, an
    /// incomplete character at its end is left out.
    OutputSlice slice(OutputWindow window, bool ended) const {
        const std::uint64_t total = std::max(begin(), end() - (ended ? 0 : unfinished_bytes(bytes_)));
        std::uint64_t from = std::clamp(window.from, begin(), total);
        if (window.tail && total - from > window.max_bytes) {
            from = total - window.max_bytes;
        }
        const auto inside_character = [&](std::uint64_t at) {
            return at < total && continues_character(bytes_[at - offset_]);
        };
        for (int skipped = 0; from > window.from && skipped < 3 && inside_character(from); ++skipped) {
            ++from;
        }
        std::string_view bytes =
            std::string_view(bytes_).substr(from - offset_, std::min(total - from, window.max_bytes));
        // Drop a split last character, unless it is all there is: the reader must make progress.
        if (inside_character(from + bytes.size()) && unfinished_bytes(bytes) < bytes.size()) {
            bytes.remove_suffix(unfinished_bytes(bytes));
        }
        return {std::string(bytes), from + bytes.size(), total, window.from < begin()};
    }

    /// Returns bytes from `from`, or from the oldest that is kept, whatever characters they split.
    machine::OutputChunk bytes_from(std::uint64_t from, std::size_t max_bytes) const {
        from = std::clamp(from, begin(), end());
        return {from, bytes_.substr(from - offset_, max_bytes)};
    }

    std::uint64_t end() const { return offset_ + bytes_.size(); }
    machine::OutputChunk kept() const { return {begin(), bytes_.substr(begin() - offset_)}; }

private:
    static bool continues_character(char byte) {
        return std::countl_one(static_cast<unsigned char>(byte)) == 1;
    }

    /// How many bytes at the end are the start of an unfinished character.
    static std::size_t unfinished_bytes(std::string_view bytes) {
        for (std::size_t back = 1; back <= std::min<std::size_t>(3, bytes.size()); ++back) {
            const char byte = bytes[bytes.size() - back];
            if (!continues_character(byte)) {
                const auto length =
                    static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(byte)));
                return length > back && length <= 4 ? back : 0;
            }
        }
        return 0;
    }

    std::uint64_t begin() const { return end() - std::min(bytes_.size(), machine::kept_output_bytes); }

    std::uint64_t offset_ = 0;
    std::string bytes_;
};

}  // namespace screenhost::screens
