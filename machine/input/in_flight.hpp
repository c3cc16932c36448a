#pragma once

#include <array>
#include <deque>
#include <span>

#include "guest/desktop/protocol.hpp"

namespace screenhost::machine {

/// Input that QEMU has taken and the desktop has not yet received.
///
/// A virtio device's queue and the kernel's queue behind it hold 64 entries each, a PS/2 keyboard's 16 bytes,
/// and all drop input without a word when they are full.
class InFlight {
public:
    using Arrival = wire::desktop::Arrival;

    // Both leave room for the releases with which a stopped call ends.
    static constexpr std::size_t virtio_window = 44;
    static constexpr std::size_t ps2_window = 9;

    explicit InFlight(std::size_t window = virtio_window) : window_(window) {}

    struct Expected {
        Arrival arrival;
        /// How many characters of a text have been typed once it arrives.
        std::size_t characters = 0;
    };

    /// With nothing in flight there is room for any report.
    bool has_room(std::size_t entries) const { return empty() || entries_ + entries <= window_; }
    bool empty() const { return entries_ == 0; }
    /// All the characters that have arrived so far.
    std::size_t characters() const { return characters_; }

    /// One device's report, which takes `entries` places until its last event has arrived.
    void add(std::span<const Expected> report, std::size_t entries);
    /// Ignores an event that is not the next one due: a person or an earlier server sent it.
    void arrive(const Arrival& arrival);
    /// Stops waiting, and returns the characters that had not arrived.
    std::size_t clear();

private:
    struct Waiting {
        Expected expected;
        std::size_t entries = 0;
    };

    std::deque<Waiting>& queue_for(const Arrival& arrival);

    std::size_t window_;
    /// Keyboard and pointer can overtake each other.
    std::array<std::deque<Waiting>, 2> queues_;
    std::size_t entries_ = 0;
    std::size_t characters_ = 0;
};

}  // namespace screenhost::machine
