// Saves a screen as a snapshot, as a template or for a fork. The screen's state does not change.
#include "common/chores.hpp"
#include "screens/operations/snapshots_and_templates.hpp"

namespace screenhost::screens {
namespace {

/// Throws, and removes the fork's first save, if the fork has been deleted.
void require_fork(Task& task, const std::string& fork_id) {
    // The pin waits for Creator::fork(), which registers the fork just after this operation has begun.
    const Pins::Pin removing = task.services.pins.exclusive(fork_id);
    const ScreenPtr fork = task.services.registry.find(Scope::whole_server(), fork_id);
    if (const State state = fork ? fork->state() : State::Deleted;
        state == State::Deleting || state == State::Deleted) {
        if (const std::optional<ScreenRow> row = task.context.store.screens.find(fork_id);
            !row || !row->has_disk) {
            task.host.remove_save(fork_id);
        }
        throw Error(Code::ScreenNotFound, "The fork was deleted before it had begun.");
    }
}

void mark_ready(Task& task, const std::string& save_id) {
    store::Store& store = task.context.store;
    const Pins::Pin pin = task.services.pins.share(save_id);
    std::optional<store::SaveRow> row = store.saves.find(save_id);
    if (!pin || !row || row->state == store::SaveState::Deleting) {
        task.host.remove_save(save_id);
        throw Error(Code::NotFound, "The save was given up before it was ready.");
    }
    if (row->state != store::SaveState::Ready) {
        const machine::SaveFacts facts = task.host.find_save(save_id).value();
        row->state = store::SaveState::Ready;
        row->with_memory = facts.with_memory;
        row->size_bytes = facts.bytes;
        store.saves.put(*row);
        store.database.sync();
    }
}

}  // namespace

Operation Lifecycle::save(const Pass& pass, OperationKind kind, const std::string& save_id,
                          const std::function<void(const ScreenRow&)>& record) {
    return begin(pass.screen_ptr(), {pass, kind, save_id}, [&](Status& status) {
        const ScreenRow& row = status.row;
        if (row.incarnation == 0 || !is_steady(row.state)) {
            throw not_running(row.state);
        }
        require_nothing_private(row);
        record(row);
        return Step::Save;
    });
}

void run_save(Task& task) {
    const Status& start = task.start;
    const std::string& save_id = start.operation->save_id.value();
    if (start.row.state == State::Running) {
        // A server that was killed during this save may have left the guest's processors stopped.
        task.host.let_run(task.id, task.within(30s));
    }
    const bool for_fork = start.doing(OperationKind::SaveForFork);
    if (for_fork) {
        require_fork(task, save_id);
    }
    const bool disk_alone = start.row.has_secrets && !start.doing(OperationKind::SaveSnapshot);
    // Do not redo a save that an earlier server process has finished, since it may already be in use.
    if (!task.host.find_save(save_id)) {
        task.progress("saving");
        const Budget budget = task.within(disk_copy_limit);
        flush_guest(task, budget);
        if (disk_alone) {
            task.host.save_disk(task.id, save_id, budget);
        } else {
            task.host.save_screen(task.id, save_id, start.row.shape, budget);
        }
    }
    for_fork ? require_fork(task, save_id) : mark_ready(task, save_id);
    if (disk_alone) {
        task.change([](Status& status) { status.operation->notice = without_memory_notice; });
    }
    if (for_fork) {
        return task.conclude({EventKind::ScreenForked, {}, "forked into " + save_id});
    }
    const bool snapshot = start.doing(OperationKind::SaveSnapshot);
    task.conclude(
        {snapshot ? EventKind::SnapshotCreated : EventKind::TemplateCreated, {}, "saved as " + save_id});
}

void fail_save(Task& task, const Error& error) {
    spdlog::error("Cannot save {}: {}", task.id, error.what());
    best_effort("remove a failed save before the next sweep",
                [&] { remove_if_unready(task.services, task.start.operation->save_id.value()); });
    task.conclude({EventKind::SaveFailed, {}, error.what()}, {}, error);
}

}  // namespace screenhost::screens
