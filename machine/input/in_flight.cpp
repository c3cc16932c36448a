#include "machine/input/in_flight.hpp"

namespace screenhost::machine {

void InFlight::add(std::span<const Expected> report, std::size_t entries) {
    for (const Expected& expected : report) {
        const std::size_t share = &expected == &report.back() ? entries : 0;
        queue_for(expected.arrival).push_back({expected, share});
        entries_ += share;
    }
}

void InFlight::arrive(const Arrival& arrival) {
    std::deque<Waiting>& queue = queue_for(arrival);
    if (!queue.empty() && queue.front().expected.arrival == arrival) {
        entries_ -= queue.front().entries;
        characters_ += queue.front().expected.characters;
        queue.pop_front();
    }
}

std::size_t InFlight::clear() {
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

std::deque<InFlight::Waiting>& InFlight::queue_for(const Arrival& arrival) {
    const bool key = arrival.kind == Arrival::Kind::KeyDown || arrival.kind == Arrival::Kind::KeyUp;
    return queues_[key ? 0 : 1];
}

}  // namespace screenhost::machine
