// Deleting a screen, and what can follow: a restore or a purge.
#include "common/chores.hpp"
#include "screens/operations/snapshots_and_templates.hpp"

namespace screenhost::screens {
namespace {

constexpr Seconds removal_retry_pause{60};

Step plan_delete(ScreenRow& row) {
    // A guest that is still booting has nothing to save, and may not hear a request to shut down.
    const bool up =
        row.state == State::Running || row.state == State::Stopping || row.state == State::Restarting;
    row.state = State::Deleting;
    row.state_reason.reset();
    return up ? Step::ShutDown : Step::PowerOff;
}

bool is_entering_or_leaving_a_pause(const Status& status) {
    return status.doing(OperationKind::Pause) ||
           (status.doing(OperationKind::Start) && status.operation->from_memory.value_or(false));
}

/// Removes the screen's disk, first save and snapshots, and marks its commands as lost. The caller must hold
/// the exclusive pin on the screen's id. Files are removed before rows are written, as the disk may be full.
void remove_files(const OperationServices& services, Screen& screen) {
    const Context& context = services.context;
    context.host.remove_disk(screen.id());
    context.host.remove_save(screen.id());
    for (const store::SaveRow& snapshot : context.store.snapshots_of(screen.id(), std::nullopt, -1)) {
        const Pins::Pin removing = services.pins.exclusive(snapshot.id);
        context.host.remove_save(snapshot.id);
        // If this fails, the snapshot's row is pruned later, along with the screen's row.
        best_effort("forget a snapshot", [&] { context.store.saves.erase(snapshot.id); });
    }
    services.commands.lose(screen);
}

/// Takes the screen's exclusive pin. Throws if an operation is running, as that could hold a pin for long.
Pins::Pin pin_idle_screen(const OperationServices& services, const Screen& screen) {
    refuse_if_busy(screen.status());
    return services.pins.exclusive(screen.id());
}

}  // namespace

Operation Lifecycle::remove(const Pass& pass) {
    const bool paused = is_entering_or_leaving_a_pause(pass.screen().status());
    return begin(pass.screen_ptr(), {pass, OperationKind::Delete}, [&](Status& status) {
        const Step first_step = plan_delete(status.row);
        return paused ? Step::SaveMemory : first_step;
    });
}

void Lifecycle::delete_if_due(const ScreenPtr& screen) {
    const Time now = context_.clock.now();
    const auto is_over = [now](const std::optional<Time>& end) { return end && *end <= now; };
    if (!is_over(screen->get(&ScreenRow::ends_at))) {
        return;
    }
    const Status status = screen->status();
    const bool just_tried = status.operation && status.operation->kind == OperationKind::Delete &&
                            status.operation->done_at.value_or(now) + removal_retry_pause > now;
    if (!status.row.hold && !status.is_saving() && !just_tried) {
        begin(screen, Order(OperationKind::Delete), [&](Status& next) {
            if (!is_over(next.row.ends_at)) {
                throw Error(Code::OperationInProgress, "The screen's end was moved just as it came.");
            }
            return plan_delete(next.row);
        });
    }
}

// The operation's step says how gently to end the guest. It never advances, but a forced stop changes it.
void run_delete(Task& task) {
    const ScreenRow& before = task.start.row;
    const bool keep = before.kind == store::Kind::Persistent && before.incarnation > 0 &&
                      task.context.settings.keep_deleted_days > 0;
    if (keep && task.step() == Step::SaveMemory && !task.host.has_memory(task.id)) {
        best_effort("keep a deleted screen's memory", [&] { save_memory(task); });
    }
    // Shut down cleanly if the disk is kept for a restore, so that it has all of the guest's writes.
    if (keep && task.step() != Step::PowerOff) {
        shut_down(task);
    }
    power_off(task);
    // A paused screen's memory is kept for a restore, so the commands in that memory are not lost.
    if (!keep || !task.host.has_memory(task.id)) {
        task.services.commands.lose(task.screen);
    }
    if (!keep) {
        task.progress("removing the disk");
        const Pins::Pin removing = task.services.pins.exclusive(task.id);
        remove_files(task.services, task.screen);
    }
    task.conclude({EventKind::ScreenDeleted}, [&](ScreenRow& row) {
        row.state = State::Deleted;
        row.has_disk = keep;
        row.deleted_at = task.context.clock.now();
    });
}

Operation Lifecycle::restore(const Pass& pass) {
    const Pins::Pin disk = pin_idle_screen(services_, pass.screen());
    // Look the screen up again, since the pass's copy may predate a purge or another restore.
    const ScreenPtr screen = registry_.find_even_deleted(pass.scope(), pass.screen().id());
    const ScreenRow deleted = screen ? screen->row() : pass.screen().row();
    if (screen && !deleted.deleted_at) {
        throw Error(Code::InvalidArgument, "The screen is not deleted, so there is nothing to restore.");
    }
    // Ask the host too, since an interrupted purge may have removed the disk without recording it.
    if (!screen || !deleted.has_disk || std::ranges::count(context_.host.disks(), deleted.id) == 0) {
        throw Error(Code::ScreenNotFound,
                    fmt::format("The screen's disk is gone. Only a persistent screen that has run can be "
                                "restored, within {} days.",
                                context_.settings.keep_deleted_days));
    }
    const std::string name = registry_.is_named(deleted.name, deleted.id)
                                 ? deleted.name.substr(0, 56) + "-" + random_text(6)
                                 : deleted.name;
    const State state = context_.host.has_memory(deleted.id) ? State::Paused : State::Stopped;
    const Reservation place = registry_.reserve_place(name, deleted.id);
    return begin(screen, {pass, OperationKind::Restore}, [&](Status& status) {
        status.row.name = name;
        status.row.state = state;
        status.row.state_reason = "restored";
        status.row.deleted_at.reset();
        status.event = {EventKind::ScreenRestored, pass.caller().actor};
        return std::nullopt;
    });
}

Operation Lifecycle::purge(const Pass& pass) {
    const Pins::Pin removing = pin_idle_screen(services_, pass.screen());
    // Look the screen up again, since the pass's copy may predate a restore.
    const ScreenPtr screen = registry_.find_even_deleted(pass.scope(), pass.screen().id());
    if (!screen) {
        throw Error(Code::ScreenNotFound, "Nothing is left of the screen.");
    }
    if (screen->state() != State::Deleted) {
        throw Error(Code::InvalidArgument, "Only a deleted screen can be purged. Delete it first.");
    }
    remove_files(services_, *screen);
    return begin(screen, {pass, OperationKind::Purge}, [&](Status& status) {
        status.row.has_disk = false;
        status.event = {EventKind::ScreenPurged, pass.caller().actor};
        return std::nullopt;
    });
}

void Lifecycle::purge_if_due(const std::string& screen_id) {
    const Pins::Pin removing = services_.pins.exclusive(screen_id);
    const ScreenPtr screen = registry_.find_even_deleted(Scope::whole_server(), screen_id);
    const std::optional<Time> until =
        screen ? restorable_until(screen->row(), context_.settings) : std::nullopt;
    if (until && *until <= context_.earliest_now()) {
        remove_files(services_, *screen);
        screen->update(Saving::Required, [](Status& status) {
            status.row.has_disk = false;
            status.event = {EventKind::ScreenPurged, {}, "purged, as its disk had been kept long enough"};
        });
    }
}

}  // namespace screenhost::screens
