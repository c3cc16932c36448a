#include "screens/live/handover.hpp"

#include "common/json.hpp"

namespace screenhost::screens {
namespace {

Handover handover_since(History& history, const Screen& screen, std::int64_t cursor) {
    using enum Handover::Status;
    if (screen.get(&ScreenRow::hold)) {
        return {.status = Held, .cursor = cursor};
    }
    const std::optional<store::HistoryRow> event = history.last_control_event(screen);
    // A row that is waiting for room on the disk has no place yet, and is newer than every stored row.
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

}  // namespace

Handover await_handover(History& history, const Pass& pass, std::optional<std::int64_t> cursor,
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
