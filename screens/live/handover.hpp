#pragma once

#include "common/json.hpp"
#include "screens/history/history.hpp"

namespace screenhost::screens {

/// The outcome so far of asking a person to take control.
struct Handover {
    enum class Status {
        NotTaken,
        Held,
        Released,
        /// Control has ended without the person handing it back, as when they have gone idle.
        Lapsed,
    };

    Status status = Status::NotTaken;
    /// The history event that ended control.
    std::optional<store::HistoryRow> ending;
    /// The position in history to pass to the next await_handover().
    std::int64_t cursor = 0;
};

constexpr auto names_of(Handover::Status /*tag*/) {
    return make_names("not_taken", "held", "released", "lapsed");
}

inline Handover handover_since(History& history, const Screen& screen, std::int64_t cursor) {
    using enum Handover::Status;
    if (screen.get(&ScreenRow::hold)) {
        return {.status = Held, .cursor = cursor};
    }
    const std::optional<store::HistoryRow> event = history.last_control_event(screen);
    // A `seq` of 0 means that the row is not stored yet (the disk is full), so it is the newest.
    if (!event || (event->seq != 0 && event->seq <= cursor)) {
        return {.status = NotTaken, .cursor = cursor};
    }
    // A person has taken control since the check above.
    if (event->kind == name_of(EventKind::ControlTaken)) {
        return {.status = Held, .cursor = cursor};
    }
    const bool released = Json::parse(event->params.value_or("{}"))["reason"] == "released";
    return {released ? Released : Lapsed, event, std::max(cursor, event->seq)};
}

/// Waits until a person's control has ended after `cursor`, and nobody has control. It reads history, so even
/// the briefest control is noticed. The default cursor is the caller's last call on the screen.
inline Handover await_handover(History& history, const Pass& pass, std::optional<std::int64_t> cursor,
                               Seconds wait) {
    Screen& screen = pass.screen();
    const std::int64_t from = cursor ? *cursor : history.last_seen_by(pass.caller().actor, screen);
    Handover handover;
    screen.changes.wait(pass.budget().at_most(wait), [&] {
        handover = handover_since(history, screen, from);
        return handover.ending.has_value();
    });
    return handover;
}

}  // namespace screenhost::screens
