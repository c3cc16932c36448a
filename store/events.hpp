#pragma once

#include "store/records.hpp"

namespace screenhost::store {

enum class EventKind {
    ScreenCreated,
    ScreenStarted,
    ScreenRestarted,
    ScreenResumed,
    ScreenReset,
    ScreenStopped,
    ScreenPaused,
    ScreenFailed,
    ScreenDeleted,
    ScreenRestored,
    ScreenPurged,
    ScreenForked,
    SnapshotCreated,
    TemplateCreated,
    SaveFailed,
    ControlTaken,
    ControlReleased,
    DesktopRestarted
};

constexpr auto names_of(EventKind /*tag*/) {
    return make_names("screen.created", "screen.started", "screen.restarted", "screen.resumed",
                      "screen.reset", "screen.stopped", "screen.paused", "screen.failed", "screen.deleted",
                      "screen.restored", "screen.purged", "screen.forked", "snapshot.created",
                      "template.created", "save.failed", "control.taken", "control.released",
                      "desktop.restarted");
}

/// Something that has happened to a screen. It is stored in one transaction with the state that it reports.
struct Event {
    EventKind kind = EventKind::ScreenCreated;
    Actor actor;
    /// If this is empty, the verb in the kind's name is used, such as "stopped".
    std::string summary;
    /// A machine-readable reason, such as "idle".
    std::optional<std::string> reason;
};

struct StoredEvent {
    /// The event's place among all events of this server. No position is ever used twice.
    std::int64_t position = 0;
    EventKind kind = EventKind::ScreenCreated;
    std::string screen_id;
};

/// Converts an event to the history row that stores it.
HistoryRow history_row(const Event& event, const std::string& screen_id, Time now);

}  // namespace screenhost::store
