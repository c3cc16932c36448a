#pragma once

#include <array>
#include <deque>
#include <span>

#include "guest/desktop/protocol.hpp"

namespace screenhost::machine {

/// Tracks input that QEMU has taken and the desktop has not yet received.
///
/// A virtio device's queue and the kernel's queue behind it hold 64 entries each, and a PS/2 keyboard's queue
/// holds 16 bytes. All of them silently drop input when they are full.
class InFlight {
public:
    using Arrival = wire::desktop::Arrival;

    // The most queue entries in flight. Both limits leave room to release keys when a call is cancelled.
    static constexpr std::size_t virtio_window = 44;
    static constexpr std::size_t ps2_window = 9;

    explicit InFlight(std::size_t window = virtio_window) : window_(window) {}

    struct Expected {
        Arrival arrival;
        /// How many characters of the text count as typed once this event arrives.
        std::size_t characters = 0;
    };

    /// Whether `entries` more would fit. With nothing in flight, a report of any size is allowed.
    bool has_room(std::size_t entries) const { return empty() || entries_ + entries <= window_; }
    bool empty() const { return entries_ == 0; }
    std::size_t characters() const { return characters_; }

    /// Records a report (events sent together). It uses `entries` queue slots until its last event arrives.
    void add(std::span<const Expected> report, std::size_t entries) {
        for (const Expected& expected : report) {
            const std::size_t share = &expected == &report.back() ? entries : 0;
            queue_for(expected.arrival).push_back({expected, share});
            entries_ += share;
        }
    }

    /// Records an acknowledgement. Ignores an unexpected one, caused by a person or an earlier server.
    void arrive(const Arrival& arrival) {
        std::deque<Waiting>& queue = queue_for(arrival);
        if (!queue.empty() && queue.front().expected.arrival == arrival) {
            entries_ -= queue.front().entries;
            characters_ += queue.front().expected.characters;
            queue.pop_front();
        }
    }

    /// Forgets what is in flight, and returns the number of characters that had not arrived.
    std::size_t clear() {
        std::size_t missing = 0;
        for (std::deque<Waiting>& queue : queues_) {
            for (const Waiting& waiting : queue) {
                missing += waiting.expected.characters;
            }
            queue.clear();
        }
        entries_ = 0;
        return missing;
    }

private:
    struct Waiting {
        Expected expected;
        std::size_t entries = 0;
    };

    std::deque<Waiting>& queue_for(const Arrival& arrival) {
        const bool key = arrival.kind == Arrival::Kind::KeyDown || arrival.kind == Arrival::Kind::KeyUp;
        return queues_[key ? 0 : 1];
    }

    std::size_t window_;
    /// Keyboard and pointer have a queue each, since their events can overtake each other.
    std::array<std::deque<Waiting>, 2> queues_;
    std::size_t entries_ = 0;
    std::size_t characters_ = 0;
};

}  // namespace screenhost::machine
