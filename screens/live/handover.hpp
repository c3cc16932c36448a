#pragma once

#include "screens/history/history.hpp"

namespace screenhost::screens {

/// What has become of a request that a person take control.
struct Handover {
    enum class Status {
        NotTaken,
        Held,
        /// The person has handed control back.
        Released,
        /// Control has ended without a hand-back, as when the person has gone idle.
        Lapsed,
    };

    Status status = Status::NotTaken;
    /// The history event that ended control.
    std::optional<store::HistoryRow> ending;
    /// The place in history from which the next wait goes on.
    std::int64_t cursor = 0;
};

constexpr auto names_of(Handover::Status /*tag*/) {
    return make_names("not_taken", "held", "released", "lapsed");
}

/// Waits until a hold has ended after `cursor`, and nobody has control. The wait reads history, and so misses
/// no hold, however short. With no cursor, the wait counts from the caller's last call on the screen.
Handover await_handover(History& history, const Pass& pass, std::optional<std::int64_t> cursor, Seconds wait);

}  // namespace screenhost::screens
