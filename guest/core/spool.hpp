#pragma once

#include "guest/wire/commands.hpp"

namespace screenhost::guest {

/// A ring buffer that keeps the last `capacity` bytes of a stream, and counts all the bytes ever appended.
/// Memory is allocated only as it fills.
class Spool {
public:
    explicit Spool(std::size_t capacity = wire::kept_output) : capacity_(capacity) {}

    void append(std::string_view bytes);
    std::uint64_t total() const { return total_; }
    /// Returns up to `limit` bytes from the offset `from`, or from the oldest kept byte if `from` is no
    /// longer kept.
    wire::Output read(std::uint64_t from, std::size_t limit) const;

private:
    std::size_t capacity_;
    /// Byte n of the stream is at n % capacity_.
    std::string ring_;
    std::uint64_t total_ = 0;
};

}  // namespace screenhost::guest
