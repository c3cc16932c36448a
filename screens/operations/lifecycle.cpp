#include "screens/operations/lifecycle.hpp"

#include "common/chores.hpp"

namespace screenhost::screens {
namespace {

/// Whether the order replaces the screen's running operation, instead of being refused because of it.
bool cuts_in(const Order& order, const Status& status) {
    if (order.by_force) {
        return status.row.state == State::Starting || status.row.state == State::Restarting ||
               status.doing(OperationKind::Stop);
    }
    // A delete never interrupts a save, or the fork or template that is being made would be lost.
    return order.kind == OperationKind::Delete && !status.is_saving();
}

}  // namespace

Operation Lifecycle::begin(const ScreenPtr& screen, const Order& order, const Plan& plan) {
    using enum OperationKind;
    const OperationKind kind = order.kind;
    // These operations free resources, so they must go ahead even if the disk is too full to record them.
    const bool frees = kind == Delete || kind == Stop || kind == Purge;
    std::optional<Step> first_step;
    std::unique_lock lock(mutex_);
    const Status status = screen->update(frees ? Saving::Eventually : Saving::Required, [&](Status& next) {
        const Time now = context_.clock.now();
        if (next.row.deleted_at && kind != Restore && kind != Purge) {
            throw Error(Code::ScreenNotFound, "The screen has been deleted.");
        }
        if (kind != Start) {
            refuse_if_held(next.row, order.actor, now);
        }
        if (kind == Delete && next.doing(Delete)) {
            return;
        }
        if (!cuts_in(order, next)) {
            refuse_if_busy(next);
        }
        next.operation = order.operation_for(screen->id(), now);
        next.row.updated_at = now;
        first_step = plan(next);
        next.operation->step = first_step;
        if (!first_step) {
            next.operation->finish(now);
        }
    });
    registry_.add(screen);
    if (first_step) {
        launch(screen);
    }
    lock.unlock();
    context_.store.database.sync();
    return status.operation.value();
}

void Lifecycle::launch(const ScreenPtr& screen) {
    std::jthread& worker = workers_[screen->id()];
    worker.request_stop();
    auto task = std::make_unique<Task>(services_, screen);
    worker = std::jthread(
        [previous = std::move(worker), task = std::move(task)](const std::stop_token& stop) mutable {
            previous = {};  // The assignment joins the screen's previous worker.
            best_effort("work on a screen", [&] { task->run(stop); });
        });
}

Operation Lifecycle::convert(const Pass& pass, store::Kind kind) {
    return begin(pass.screen_ptr(), {pass, OperationKind::Convert}, [&](Status& status) {
        status.row.kind = kind;
        if (kind == store::Kind::Persistent) {
            status.row.ends_at.reset();
        }
        return std::nullopt;
    });
}

void Lifecycle::tick(const ScreenPtr& screen) {
    screen->save_if_behind();
    if (screen->state() != State::Deleted) {
        return delete_if_due(screen);
    }
    std::unique_lock lock(mutex_);
    // The screen may have been restored or purged since the checks above.
    if (screen->state() == State::Deleted && screen->save_if_behind()) {
        const auto worker = workers_.extract(screen->id());
        registry_.remove(screen->id());
        lock.unlock();  // The worker is joined after this.
    }
}

void require_nothing_private(const ScreenRow& row) {
    if (row.hold) {
        throw Error(Code::ControlHeld, "A screen is not saved while a person has control. Release it first.");
    }
    if (row.person_pasted && row.state == State::Running) {
        throw unavailable("The clipboard may still have a person's text. Try again once health.input is ok.");
    }
}

}  // namespace screenhost::screens
