#include "common/chores.hpp"
#include "screens/operations/guest_wait.hpp"

namespace screenhost::screens {
namespace {

constexpr Seconds guest_flush_limit{10};
constexpr Seconds continue_limit{30};

bool is_powered(const Task& task) {
    // If libvirt cannot be asked, the VM counts as running unless its end has been reported.
    bool powered = task.screen.machine() && !task.screen.vm_end.load();
    best_effort("list the VMs",
                [&] { powered = std::ranges::count(task.host.powered(), task.id) > 0 && powered; });
    return powered;
}

/// Ends a failed operation with the screen paused or running. Returns false if the guest's memory is gone.
bool keep_work(Task& task, const Error& error) {
    const Event event{
        .kind = task.start.doing(OperationKind::Pause) ? EventKind::SaveFailed : EventKind::ScreenFailed,
        .summary = error.what()};
    const auto explained = [&](const char* outcome) {
        return Error(error.code(), fmt::format("{} {}", error.what(), outcome));
    };
    bool paused = false;
    best_effort("look for a screen's memory", [&] { paused = task.host.has_memory(task.id); });
    if (paused) {
        best_effort("power a paused screen off", [&] { power_off(task); });
        task.conclude(
            event, [](ScreenRow& row) { row.state = State::Paused; },
            explained(
                "The screen is paused, and keeps its memory. Start it again, or restart it to give that "
                "memory up and boot from its disk."));
        return true;
    }
    if (!is_powered(task)) {
        return false;
    }
    // A failed pause or resume can leave the guest's processors stopped, so continue them.
    const char* outcome = "The guest could not be continued. Pause the screen and start it to try again.";
    best_effort("continue a guest", [&] {
        let_run(task, task.within(continue_limit));
        outcome = "The screen runs on.";
    });
    const auto run_on = [&](ScreenRow& row) {
        row.state = task.screen.vm_end.load() ? State::Failed : State::Running;
    };
    if (task.start.busy()) {
        task.conclude(event, run_on, explained(outcome));
    }
    return true;
}

}  // namespace

void shut_down(Task& task) {
    Screen& screen = task.screen;
    task.progress("shutting down");
    const Millis patience = task.context.settings.shutdown_timeout;
    const GuestWait wait(task, patience);
    // A guest whose memory has been saved to a file never runs again, so it cannot shut down.
    if (const auto machine = screen.machine();
        machine && !screen.vm_end.load() && !task.host.has_memory(task.id)) {
        // Repeat the request, since a guest that is in the middle of a reboot misses the first one.
        do {
            try {
                machine->request_shutdown(wait.budget.at_most(10s));
            } catch (const Error& error) {
                spdlog::debug("Cannot ask {} to shut down: {}", task.id, error.what());
            }
        } while (wait.budget.pause(patience / 2));  // The VM's end interrupts the pause.
        task.leave_if_cancelled();
        if (!screen.vm_end.load()) {
            task.notice("The guest did not shut down in time, so its power was cut.");
        }
    }
    power_off(task);
}

void power_off(Task& task) {
    task.screen.attach(nullptr);
    task.host.power_off(task.id);
}

void save_memory(Task& task) {
    task.progress("saving the memory");
    const Task::Wait wait(task, disk_copy_limit);
    flush_guest(task, wait.budget);
    task.host.pause(task.id, task.start.row.shape, wait.budget);
}

void flush_guest(Task& task, const Budget& budget) {
    try {
        if (const auto machine = task.screen.machine()) {
            machine->flush_disk(budget.at_most(guest_flush_limit));
        }
    } catch (const Error& error) {
        spdlog::warn("{} is saved without writing its cache out: {}", task.id, error.what());
    }
}

bool holds_work(const Task& task) {
    const std::optional<Operation> operation = task.screen.status().operation;
    if (task.start.doing(OperationKind::Reset)) {
        return operation.value().step == Step::FindSource;
    }
    if (is_resuming(task)) {
        return operation.value().from_memory.value_or(true);
    }
    return task.start.doing(OperationKind::Pause) || task.start.row.state == State::Running;
}

void fail_power_change(Task& task, const Error& error) {
    const ScreenRow& before = task.start.row;
    spdlog::error("{} failed while {}: {}", task.id, name_of(before.state), error.what());
    if (holds_work(task) && keep_work(task, error)) {
        return;
    }
    best_effort("power a failed screen off", [&] { power_off(task); });
    if (!uses_memory(before.state)) {
        return;
    }
    best_effort("end a failed screen's commands", [&] { task.services.commands.lose(task.screen); });
    std::string advice = fmt::format("Start {} again, or delete it.", task.id);
    best_effort("look for a fork's first save", [&] {
        if (before.parent_id && !task.screen.get(&ScreenRow::has_disk) && !task.host.find_save(task.id)) {
            advice = fmt::format("Delete {}, and fork again.", task.id);
        }
    });
    const auto mark_failed = [&](ScreenRow& row) {
        row.state = State::Failed;
        row.state_reason = fmt::format("failed_while_{}", name_of(before.state));
    };
    task.conclude({.kind = EventKind::ScreenFailed, .summary = error.what()}, mark_failed,
                  Error(error.code(), fmt::format("{} {}", error.what(), advice)));
}

}  // namespace screenhost::screens
