#pragma once

#include <atomic>

#include "screens/access/turn_queue.hpp"
#include "screens/actions/held_input.hpp"
#include "screens/actions/last_launches.hpp"
#include "screens/context.hpp"
#include "screens/history/history_writer.hpp"
#include "screens/notifier.hpp"
#include "screens/reading/element_ids.hpp"
#include "screens/streams/right_of_way.hpp"

namespace screenhost::screens {

/// A screen's stored facts, which change together.
struct Status {
    ScreenRow row;
    std::optional<Operation> operation;
    /// Set this inside Screen::update() to report the change. update() moves the event into history.
    std::optional<Event> event;

    bool busy() const { return operation && !operation->done_at; }
    bool doing(OperationKind kind) const { return busy() && operation->kind == kind; }
    /// Whether a snapshot, template or fork is being saved. `row.state` does not show this.
    bool is_saving() const {
        using enum OperationKind;
        return doing(SaveSnapshot) || doing(SaveTemplate) || doing(SaveForFork);
    }
    bool is_saving(const std::string& save_id) const { return is_saving() && operation->save_id == save_id; }
    /// Whether the screen's commands can still be running, if only in saved memory.
    bool keeps_commands() const {
        return row.state == State::Running || row.state == State::Paused || doing(OperationKind::Pause) ||
               doing(OperationKind::Start);
    }
};

/// Identifies one login session of the guest's desktop. See machine::DesktopFacts.
struct DesktopSession {
    int incarnation = 0;
    std::uint32_t id = 0;
};

enum class Saving {
    /// The change is a request. If the database refuses it, update() throws and nothing changes.
    Required,
    /// The change has happened already. If the database refuses it, it stays in memory and is stored later.
    Eventually,
};

/// One screen: its status, its connection to the VM, and what its calls share. Any thread may use a Screen.
class Screen {
public:
    Screen(const Context& context, Status status);

    const std::string& id() const { return id_; }
    Status status() const;
    ScreenRow row() const;
    /// Reads one field without copying the row, as in `get(&ScreenRow::hold)`.
    template <typename Field>
    Field get(Field ScreenRow::* field) const {
        const std::scoped_lock lock(mutex_);
        return status_.row.*field;
    }
    State state() const { return get(&ScreenRow::state); }
    int incarnation() const { return get(&ScreenRow::incarnation); }
    /// A counter that increases with every update().
    std::uint64_t revision() const { return revision_; }

    /// Changes the status, and stores it in one transaction with its event. `change` may throw to refuse. It
    /// must set an event if it enters a steady state, or if a person's control begins or ends. Replacing an
    /// unfinished operation fails that operation. Leaving the running state interrupts the calls under way.
    Status update(Saving saving, const std::function<void(Status&)>& change);
    /// Retries storing any status and history that the database refused. Returns whether all is stored now.
    bool save_if_behind();

    /// Returns null while the VM is off.
    std::shared_ptr<machine::Machine> machine() const;
    void attach(std::shared_ptr<machine::Machine> machine);
    /// Throws SCREEN_NOT_RUNNING.
    std::shared_ptr<machine::Machine> running_machine() const;

    /// This token stops at the next interrupt().
    std::stop_token interruption() const;
    /// This token stops at the next interrupt(), and whenever control is taken or ends.
    std::stop_token control_token() const;
    void interrupt();
    void renew_control_token() { renew(control_token_); }

    struct RowAndTokens {
        ScreenRow row;
        std::stop_token interruption;
        std::stop_token control_token;
    };
    /// Reads all three atomically, so the tokens are stopped only by changes made after `row` was read.
    RowAndTokens row_and_tokens() const;

    /// The desktop's last known size, which the guest may change.
    std::atomic<Size> desktop;
    /// The session that watch_desktop() saw last. No other code uses this.
    DesktopSession desktop_session;
    /// When a person's control last ended.
    std::atomic<Time> handed_back_at;
    /// Counts the input actions that have ended. A screenshot is stale once the count has moved on.
    std::atomic<std::int64_t> inputs_done;
    /// How many connections to the guest's ports are open. See Connections.
    std::atomic<int> connections = 0;
    RightOfWay right_of_way;
    /// How the VM ended, unless the server cut its power.
    std::atomic<std::optional<machine::GuestEvent>> vm_end;

    /// Notified whenever the screen's status, its history or one of its commands changes.
    Notifier changes;
    HistoryWriter history;
    TurnQueue turns;
    /// Each API key's desktop call holds a ticket here, so that Control::take() can wait for them to end.
    TurnQueue under_way;
    HeldInput held;
    ElementIds elements;

    // Only the call that has the input turn (see `turns`) may use the next four members.
    /// The number for the next element reference on a browser page. See machine::PageQuery.
    int next_page_ref = 1;
    LastLaunches launches;
    /// Which view sent the latest live input.
    const void* last_view = nullptr;
    /// The wall clock minus the steady clock at Control's last check. A change means that the time was set.
    Millis clock_offset{0};

private:
    void save(Status& next, const std::optional<store::HistoryRow>& event);
    void renew(std::stop_source& source);

    const Context& context_;
    const std::string id_;
    mutable std::mutex mutex_;
    Status status_;
    /// Whether the latest status has yet to be stored in the database.
    std::atomic<bool> behind_ = false;
    std::atomic<std::uint64_t> revision_ = 0;
    std::shared_ptr<machine::Machine> machine_;
    std::stop_source interruption_;
    std::stop_source control_token_;
};

/// Returns when a deleted screen's disk will be purged, or nothing if the screen is not restorable.
std::optional<Time> restorable_until(const ScreenRow& row, const Settings& settings);

Error not_running(State state);
/// Throws OPERATION_IN_PROGRESS if the screen has an unfinished operation.
void refuse_if_busy(const Status& status);
Error control_held(const Hold& hold, Time now);
bool has_control(const ScreenRow& row, const Actor& actor);
/// Throws CONTROL_HELD if anyone else has control.
void refuse_if_held(const ScreenRow& row, const Actor& actor, Time now);
/// Throws unless this person has control.
void require_control(const ScreenRow& row, const Actor& person, Time now);

}  // namespace screenhost::screens
