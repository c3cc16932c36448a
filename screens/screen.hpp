#pragma once

#include <atomic>

#include "screens/access/turn_queue.hpp"
#include "screens/actions/held_input.hpp"
#include "screens/actions/last_launches.hpp"
#include "screens/context.hpp"
#include "screens/notifier.hpp"
#include "screens/reading/element_ids.hpp"

namespace screenhost::screens {

/// A screen's stored facts, which change together.
struct Status {
    ScreenRow row;
    /// Its latest operation.
    std::optional<Operation> operation;

    bool busy() const { return operation && !operation->done_at; }
    bool doing(OperationKind kind) const { return busy() && operation->kind == kind; }
    /// Such an operation leaves the screen's state as it is.
    bool is_saving() const {
        using enum OperationKind;
        return doing(SaveSnapshot) || doing(SaveTemplate) || doing(SaveForFork);
    }
    bool is_saving(const std::string& save_id) const { return is_saving() && operation->save_id == save_id; }
    /// Whether its commands can still be running, if only in saved memory.
    bool keeps_commands() const {
        return row.state == State::Running || row.state == State::Paused || doing(OperationKind::Pause) ||
               doing(OperationKind::Start);
    }
};

/// See machine::DesktopFacts.
struct DesktopSession {
    int incarnation = 0;
    std::uint32_t id = 0;
};

enum class Saving {
    /// A request: if it cannot be stored, it throws and changes nothing.
    Required,
    /// Something that has happened: it holds even if it cannot be stored yet.
    Eventually,
};

/// One screen: its status, its connection to the VM, and what calls on it share. For any thread.
class Screen {
public:
    Screen(const Context& context, Status status);

    const std::string& id() const { return id_; }
    Status status() const;
    ScreenRow row() const;

    /// Changes the status at once; `change` may throw to refuse. An unfinished operation that is
    /// replaced fails. Leaving the running state interrupts the calls that are under way.
    Status update(Saving saving, const std::function<void(Status&)>& change);
    /// Stores what an earlier update() could not. False if that still fails.
    bool save_if_behind();

    /// Null while the VM is off.
    std::shared_ptr<machine::Machine> machine() const;
    void attach(std::shared_ptr<machine::Machine> machine);
    /// Throws SCREEN_NOT_RUNNING.
    std::shared_ptr<machine::Machine> running_machine() const;

    /// Stops at the next interrupt().
    std::stop_token interruption() const;
    /// Stops then too, and whenever control is taken or ends.
    std::stop_token control_token() const;
    void interrupt();
    void renew_control_token();

    /// The desktop's size as last seen. The guest may change it.
    std::atomic<Size> desktop;
    /// As last seen. Only for watch_desktop().
    DesktopSession desktop_session;
    /// When a person's control last ended.
    std::atomic<Time> handed_back_at;
    /// Input actions that have ended. A screenshot is stale once this has moved on.
    std::atomic<std::int64_t> inputs_done;
    /// Set when the VM has ended without being told to.
    std::atomic<std::optional<machine::GuestEvent>> vm_end;

    /// Wakes at any change of status, history or command.
    Notifier changes;
    /// Held from the end of an operation until history has its event.
    std::mutex concluding;
    TurnQueue turns;
    /// The keys' calls on the desktop that have not ended. Whoever joins it can wait for those ahead.
    TurnQueue under_way;
    HeldInput held;
    ElementIds elements;
    /// See machine::PageQuery. Only for whoever has the turn.
    int next_page_ref = 1;
    /// Only for whoever has the turn.
    LastLaunches launches;
    /// Which view sent the latest live input. Only for whoever has the turn.
    const void* last_view = nullptr;
    /// How far the clock was known to have been set. Only for whoever has the turn.
    Millis clock_offset{0};

private:
    void save(Status& next);
    void renew(std::stop_source& source);

    const Context& context_;
    const std::string id_;
    mutable std::mutex mutex_;
    Status status_;
    bool behind_ = false;
    std::shared_ptr<machine::Machine> machine_;
    std::stop_source interruption_;
    std::stop_source control_token_;
};

/// Nothing unless the screen is deleted, and its disk still kept.
std::optional<Time> restorable_until(const ScreenRow& row, const Settings& settings);

Error not_running(State state);
/// Throws OPERATION_IN_PROGRESS.
void refuse_if_busy(const Status& status);
Error control_held(const Hold& hold, Time now);
bool has_control(const ScreenRow& row, const Actor& actor);
/// Throws CONTROL_HELD if anyone else has control.
void refuse_if_held(const ScreenRow& row, const Actor& actor, Time now);
/// Throws unless this person has control.
void require_control(const ScreenRow& row, const Actor& person, Time now);

/// Ends an operation, as failed if there is an error.
void finish(Operation& operation, Time now, const std::optional<Error>& error = {});

}  // namespace screenhost::screens
