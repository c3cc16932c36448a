#include "screens/operations/save_task.hpp"

#include "common/scope_guard.hpp"
#include "screens/operations/saves.hpp"

namespace screenhost::screens {

void SaveTask::work() {
    if (start_.row.state == State::Running) {
        // A server that was killed here may have left it standing still.
        host_.let_run(screen_->id(), within(30s));
    }
    const bool for_fork = start_.doing(OperationKind::SaveForFork);
    if (for_fork) {
        require_fork();
    }
    const bool disk_alone = start_.row.has_secrets && !start_.doing(OperationKind::SaveSnapshot);
    // If this is a repeat, it may be in use already.
    if (!host_.find_save(save_id_)) {
        progress("saving");
        const Budget budget = within(copy_limit);
        flush_guest(budget);
        if (disk_alone) {
            host_.save_disk(screen_->id(), save_id_, budget);
        } else {
            host_.save_screen(screen_->id(), save_id_, start_.row.shape, budget);
        }
    }
    for_fork ? require_fork() : mark_ready();
    const auto explain = [&](Status& status) {
        if (disk_alone) {
            status.operation.value().notice = without_memory_notice;
        }
    };
    if (for_fork) {
        conclude("screen.forked", "forked into " + save_id_, explain);
    } else {
        conclude(start_.doing(OperationKind::SaveTemplate) ? "template.created" : "snapshot.created",
                 "saved as " + save_id_, explain);
    }
}

void SaveTask::require_fork() const {
    // The fork is added right after this operation has begun, under the same lock.
    const auto lock = services_.admission.lock();
    const ScreenPtr fork = services_.registry.find(Scope::whole_server(), save_id_);
    const State state = fork ? fork->row().state : State::Deleted;
    if (state == State::Deleting || state == State::Deleted) {
        if (const std::optional<ScreenRow> row = context_.store.screens.find(save_id_);
            !row || !row->has_disk) {
            host_.remove_save(save_id_);
        }
        throw Error(Code::ScreenNotFound, "The fork was deleted before it had begun.");
    }
}

void SaveTask::mark_ready() const {
    const auto lock = services_.admission.lock();
    std::optional<store::SaveRow> row = context_.store.saves.find(save_id_);
    if (!row || row->state == store::SaveState::Deleting) {
        host_.remove_save(save_id_);
        throw Error(Code::NotFound, "The save was given up before it was ready.");
    }
    if (row->state == store::SaveState::Ready) {
        return;
    }
    const machine::SaveFacts facts = host_.find_save(save_id_).value();
    row->state = store::SaveState::Ready;
    row->with_memory = facts.with_memory;
    row->size_bytes = facts.bytes;
    context_.store.saves.put(*row);
    context_.store.database.sync();
}

void SaveTask::fail(const Error& error) {
    check_standing(screen_->row());
    spdlog::error("Cannot save {}: {}", screen_->id(), error.what());
    {
        const ScopeGuard or_by_the_next_sweep([this] { remove_if_unready(services_, save_id_); });
    }
    conclude(
        "save.failed", error.what(), [](Status& /*status*/) {}, error);
}

}  // namespace screenhost::screens
