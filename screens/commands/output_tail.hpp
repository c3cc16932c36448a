#pragma once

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
    /// How many bytes the stream has had in all.
    std::uint64_t total = 0;
    /// Some of what was asked for is no longer kept.
    bool dropped = false;
};

/// The last part of an output stream.
class OutputTail {
public:
    /// A chunk may overlap the bytes that are kept, or come after a gap.
    void append(const machine::OutputChunk& chunk);

    /// A slice never cuts through a UTF-8 character. Until the stream has `ended`, a slice omits a last
    /// character whose rest is still to come.
    OutputSlice slice(OutputWindow window, bool ended) const;
    machine::OutputChunk kept() const;

private:
    std::uint64_t end() const { return offset_ + bytes_.size(); }
    std::uint64_t begin() const;

    std::uint64_t offset_ = 0;
    std::string bytes_;
};

}  // namespace screenhost::screens
