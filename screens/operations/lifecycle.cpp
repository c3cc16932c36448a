#include "screens/operations/lifecycle.hpp"

#include <future>

#include <spdlog/spdlog.h>

#include "common/chores.hpp"
#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "screens/operations/power_task.hpp"
#include "screens/operations/save_task.hpp"
#include "screens/operations/saves.hpp"
#include "screens/states.hpp"

namespace screenhost::screens {

using machine::GuestEvent;

namespace {

constexpr Seconds removal_retry_pause{60};

Operation new_operation(const std::string& screen_id, const Order& order, Time now) {
    return {.id = new_id("op", mark_of(screen_id)),
            .screen_id = screen_id,
            .kind = order.kind,
            .save_id = order.save_id,
            .from_memory = order.from_memory,
            .notice = order.notice,
            .actor = order.actor,
            .request_id = order.request_id,
            .created_at = now,
            .updated_at = now};
}

/// For a running screen whose guest has gone. The save's leftovers are swept up later.
void give_up_saving(Status& status, Time now) {
    if (status.is_saving() && status.row.state == State::Running) {
        finish(*status.operation, now,
               unavailable("The screen stopped or rebooted while it was being saved."));
    }
}

/// Saved memory would keep what a person is doing, and what they have pasted.
void require_nothing_private(const ScreenRow& row) {
    if (row.hold) {
        throw Error(Code::ControlHeld, "A screen is not saved while a person has control. Release it first.");
    }
    if (row.person_pasted && row.state == State::Running) {
        throw unavailable("The clipboard may still have a person's text. Try again once health.input is ok.");
    }
}

State plan_removal(ScreenRow& row) {
    // A guest that is still booting has nothing to save, and may not hear a request to shut down.
    const bool up =
        row.state == State::Running || row.state == State::Stopping || row.state == State::Restarting;
    row.state_reason = up ? std::optional(deleted_while_running) : std::nullopt;
    return State::Deleting;
}

bool is_entering_or_leaving_a_pause(const Status& status) {
    return status.doing(OperationKind::Pause) ||
           (status.doing(OperationKind::Start) && status.operation->from_memory.value_or(false));
}

/// Whether the order ends the screen's operation, where others would wait for it.
bool cuts_in(const Order& order, const Status& status) {
    if (order.by_force) {
        return status.row.state == State::Starting || status.row.state == State::Restarting ||
               status.doing(OperationKind::Stop);
    }
    // A fork or a template must not be lost because its original is deleted at once.
    return order.kind == OperationKind::Delete && !status.is_saving();
}

}  // namespace

Order::Order(OperationKind kind) : kind(kind), request_id(new_id("req")) {}

Lifecycle::Lifecycle(const OperationServices& services, Pool& pool)
    : services_(services),
      context_(services.context),
      registry_(services.registry),
      history_(services.history),
      pool_(pool) {
    ScopeGuard deafen(
        [this] { context_.host.listen([](const std::string& /*id*/, GuestEvent /*event*/) {}); });
    // Events wait until this has gone, so none falls between the list below and the adoption. They cannot
    // wait for our lock instead: it comes after the host's own.
    std::promise<void> adopting;
    context_.host.listen(
        [this, adopted = adopting.get_future().share()](const std::string& id, GuestEvent event) {
            adopted.wait();
            on_guest_event(id, event);
        });
    const std::scoped_lock lock(mutex_);
    const std::vector<std::string> powered = context_.host.powered();
    const std::string boot = context_.host.status().boot_id;
    const std::string last_boot = context_.store.read_setting(store::setting::host_boot);
    for (const ScreenPtr& screen : registry_.all(Scope::whole_server())) {
        adopt(screen, std::find(powered.begin(), powered.end(), screen->id()) != powered.end(),
              !last_boot.empty() && last_boot != boot);
    }
    if (last_boot != boot) {
        const ScopeGuard even_on_a_full_disk(
            [&] { context_.store.put_setting(store::setting::host_boot, boot); });
    }
    for (const std::string& id : powered) {
        if (!registry_.find(Scope::whole_server(), id) && !context_.store.spares.find(id)) {
            spdlog::warn("Powering off {}, which is no screen of this server", id);
            best_effort("power it off", [&] { context_.host.power_off(id); });
        }
    }
    // A screen is stored before its disk is made, so no crash leaves one behind. Such a disk means
    // that the database was replaced, and it may be the only copy of someone's work.
    for (const std::string& id : context_.host.disks()) {
        if (!context_.store.screens.find(id) && !context_.store.spares.find(id)) {
            spdlog::warn("The disk of {} belongs to no screen in the database, and is left alone", id);
        }
    }
    deafen.dismiss();
}

Lifecycle::~Lifecycle() {
    context_.host.listen([](const std::string& /*id*/, GuestEvent /*event*/) {});
    for (auto& [id, worker] : workers_) {
        worker.request_stop();
    }
    workers_.clear();
    for (const ScreenPtr& screen : registry_.all(Scope::whole_server())) {
        screen->attach(nullptr);
    }
}

void Lifecycle::adopt(const ScreenPtr& screen, bool powered, bool host_rebooted) {
    if (!powered && screen->status().is_saving()) {
        screen->update(Saving::Eventually, [&](Status& next) { give_up_saving(next, context_.clock.now()); });
    }
    const Status status = screen->status();
    if (powered) {
        screen->attach(context_.host.connect(screen->id(), screen->row().shape.platform));
        services_.commands.follow(*screen, *screen->machine());
    } else if (uses_memory(status.row.state) && !status.busy() && host_rebooted) {
        screen->update(Saving::Eventually, [&](Status& next) {
            next.operation = new_operation(screen->id(), Order(OperationKind::Restart), context_.clock.now());
            next.row.state = State::Restarting;
            next.row.state_reason = "host_rebooted";
        });
    } else if (uses_memory(status.row.state) && !status.busy()) {
        screen->update(Saving::Eventually, [](Status& next) {
            next.row.state = State::Stopped;
            next.row.state_reason = "stopped_while_server_was_down";
        });
        history_.add_event(*screen, "screen.stopped", {}, "the VM ended while the server was down");
    }
    // A delete loses them itself, unless it keeps the screen's memory.
    if (!screen->status().keeps_commands() && status.row.state != State::Deleting) {
        services_.commands.lose(*screen);
    }
    if (powered || uses_memory(status.row.state) || status.busy()) {
        launch(screen);
    }
}

void Lifecycle::launch(const ScreenPtr& screen) {
    std::jthread& worker = workers_[screen->id()];
    worker.request_stop();
    std::unique_ptr<Task> task;
    if (screen->status().is_saving()) {
        task = std::make_unique<SaveTask>(services_, screen);
    } else {
        task = std::make_unique<PowerTask>(services_, screen);
    }
    worker = std::jthread(
        [previous = std::move(worker), task = std::move(task)](const std::stop_token& stop) mutable {
            previous = {};  // Waits for it.
            best_effort("work on a screen", [&] { task->run(stop); });
        });
}

void Lifecycle::on_guest_event(const std::string& id, GuestEvent event) {
    const ScreenPtr screen = registry_.find(Scope::whole_server(), id);
    if (!screen) {
        return pool_.distrust(id);
    }
    const std::scoped_lock lock(mutex_);
    if (event == GuestEvent::MayHaveRebooted) {
        if (screen->row().state == State::Running) {
            launch(screen);
        }
        return;
    }
    bool unasked = false;
    screen->update(Saving::Eventually, [&](Status& status) {
        ScreenRow& row = status.row;
        give_up_saving(status, context_.clock.now());
        if (event == GuestEvent::Rebooted) {
            unasked = row.state == State::Running;
        } else {
            screen->vm_end = event;
            unasked = !status.busy() && uses_memory(row.state);
        }
        if (unasked) {
            static const std::map<GuestEvent, std::pair<State, const char*>> outcomes = {
                {GuestEvent::Rebooted, {State::Restarting, "guest_rebooted"}},
                {GuestEvent::PoweredOff, {State::Stopped, "guest_powered_off"}},
                {GuestEvent::Crashed, {State::Failed, "crashed"}}};
            std::tie(row.state, row.state_reason) = outcomes.at(event);
        }
    });
    if (event != GuestEvent::Rebooted) {
        screen->interrupt();
    }
    if (unasked) {
        if (event != GuestEvent::Rebooted) {
            const bool crashed = event == GuestEvent::Crashed;
            history_.add_event(*screen, crashed ? "screen.failed" : "screen.stopped", {},
                               crashed ? "the VM crashed" : "the guest powered itself off");
        }
        launch(screen);
    }
}

Operation Lifecycle::begin(const ScreenPtr& screen, const Order& order, const Plan& plan) {
    const OperationKind kind = order.kind;
    std::unique_lock lock(mutex_);
    bool has_work = false;
    // These are how room is made on a disk that is too full to record them.
    const bool frees =
        kind == OperationKind::Delete || kind == OperationKind::Stop || kind == OperationKind::Purge;
    const Status status = screen->update(frees ? Saving::Eventually : Saving::Required, [&](Status& next) {
        if (next.row.deleted_at && kind != OperationKind::Restore && kind != OperationKind::Purge) {
            throw Error(Code::ScreenNotFound, "The screen has been deleted.");
        }
        if (kind != OperationKind::Start) {
            refuse_if_held(next.row, order.actor, context_.clock.now());
        }
        if (kind == OperationKind::Delete && next.doing(kind)) {
            return;
        }
        if (!cuts_in(order, next)) {
            refuse_if_busy(next);
        }
        const Time now = context_.clock.now();
        next.operation = new_operation(screen->id(), order, now);
        next.row.updated_at = now;
        const std::optional<State> state = plan(next.row);
        has_work = state.has_value();
        if (has_work) {
            next.row.state = *state;
        } else {
            finish(*next.operation, now);
        }
    });
    registry_.add(screen);
    if (has_work) {
        launch(screen);
    }
    lock.unlock();
    context_.store.database.sync();
    return status.operation.value();
}

Operation Lifecycle::power_up(const Pass& pass, const Order& order, std::optional<State> if_up) {
    if (const ScreenRow row = pass.screen().row(); !uses_memory(row.state)) {
        services_.admission.admit(row.shape.resources);
    } else if (if_up) {
        // A guest that runs must not be ended for a start that would be refused.
        context_.host.require_accelerator();
    }
    return begin(pass.screen_ptr(), order, [&](ScreenRow& row) {
        if (order.kind == OperationKind::Start && row.state == State::Restarting) {
            throw Error(Code::OperationInProgress,
                        "The guest is rebooting. Wait until the screen is running.")
                .retry_after(2s);
        }
        if (order.kind == OperationKind::Reset && !row.has_disk) {
            throw not_running(row.state);
        }
        row.state_reason.reset();
        return uses_memory(row.state) ? if_up : State::Starting;
    });
}

Operation Lifecycle::start(const Pass& pass) {
    const auto lock = services_.admission.lock();
    return power_up(pass, {pass, OperationKind::Start}, std::nullopt);
}

Operation Lifecycle::restart(const Pass& pass) {
    const auto lock = services_.admission.lock();
    return power_up(pass, {pass, OperationKind::Restart}, State::Restarting);
}

Operation Lifecycle::reset(const Pass& pass, const std::optional<std::string>& snapshot_id) {
    return power_up(pass, {pass, OperationKind::Reset, snapshot_id}, State::Restarting);
}

Operation Lifecycle::stop(const Pass& pass) {
    return begin(pass.screen_ptr(), {pass, OperationKind::Stop}, [](ScreenRow& row) {
        return row.state == State::Stopped ? std::nullopt : std::optional(State::Stopping);
    });
}

Operation Lifecycle::stop_by_force(const Pass& pass) {
    if (const std::scoped_lock lock(mutex_); pass.screen().status().doing(OperationKind::Delete)) {
        const Status status =
            pass.screen().update(Saving::Eventually, [](Status& next) { next.row.state_reason.reset(); });
        launch(pass.screen_ptr());
        return status.operation.value();
    }
    Order order(pass, OperationKind::Stop);
    order.by_force = true;
    return begin(pass.screen_ptr(), order, [](ScreenRow& row) -> std::optional<State> {
        if (row.state == State::Stopped) {
            return std::nullopt;
        }
        row.state_reason = stopped_by_force;
        return State::Stopping;
    });
}

Operation Lifecycle::pause(const Pass& pass) {
    return begin(pass.screen_ptr(), {pass, OperationKind::Pause}, [](ScreenRow& row) {
        if (row.state != State::Running && row.state != State::Paused) {
            throw not_running(row.state);
        }
        require_nothing_private(row);
        return row.state == State::Paused ? std::nullopt : std::optional(State::Stopping);
    });
}

Operation Lifecycle::save(const Pass& pass, OperationKind kind, const std::string& save_id,
                          const std::function<void(const ScreenRow&)>& record) {
    return begin(pass.screen_ptr(), {pass, kind, save_id}, [&](ScreenRow& row) {
        if (row.incarnation == 0 || (uses_memory(row.state) && row.state != State::Running)) {
            throw not_running(row.state);
        }
        require_nothing_private(row);
        record(row);
        return row.state;
    });
}

Operation Lifecycle::convert(const Pass& pass, store::Kind kind) {
    return begin(pass.screen_ptr(), {pass, OperationKind::Convert}, [&](ScreenRow& row) {
        row.kind = kind;
        if (kind == store::Kind::Persistent) {
            row.ends_at.reset();
        }
        return std::nullopt;
    });
}

Operation Lifecycle::remove(const Pass& pass) {
    const bool paused = is_entering_or_leaving_a_pause(pass.screen().status());
    return begin(pass.screen_ptr(), {pass, OperationKind::Delete}, [&](ScreenRow& row) {
        const State state = plan_removal(row);
        row.state_reason = paused ? deleted_while_paused : row.state_reason;
        return state;
    });
}

Operation Lifecycle::restore(const Pass& pass) {
    const auto lock = services_.admission.lock();
    // The pass's copy of a deleted screen may be from before a purge or another restore.
    const ScreenPtr screen = registry_.find_even_deleted(pass.scope(), pass.screen().id());
    const ScreenRow deleted = screen ? screen->row() : pass.screen().row();
    if (screen && !deleted.deleted_at) {
        refuse_if_busy(screen->status());
        throw Error(Code::InvalidArgument, "The screen is not deleted, so there is nothing to restore.");
    }
    // A purge that was cut short has removed the disk, but not recorded that.
    const std::vector<std::string> disks = context_.host.disks();
    if (!screen || !deleted.has_disk || std::count(disks.begin(), disks.end(), deleted.id) == 0) {
        throw Error(Code::ScreenNotFound,
                    fmt::format("The screen's disk is gone. Only a persistent screen that has run can be "
                                "restored, within {} days.",
                                context_.settings.keep_deleted_days));
    }
    const std::string name = registry_.is_named(deleted.name, deleted.id)
                                 ? deleted.name.substr(0, 56) + "-" + random_text(6)
                                 : deleted.name;
    const State state = context_.host.has_memory(deleted.id) ? State::Paused : State::Stopped;
    Operation operation;
    registry_.with_name(name, deleted.id, [&] {
        services_.admission.check_quota();
        operation = begin(screen, {pass, OperationKind::Restore}, [&](ScreenRow& row) {
            row.name = name;
            row.state = state;
            row.state_reason = "restored";
            row.deleted_at.reset();
            return std::nullopt;
        });
    });
    history_.add_event(*screen, "screen.restored", pass.caller().actor, "restored");
    return operation;
}

Operation Lifecycle::purge(const Pass& pass) {
    const auto lock = services_.admission.lock();
    // As in restore(), the pass's copy may be out of date.
    const ScreenPtr screen = registry_.find_even_deleted(pass.scope(), pass.screen().id());
    if (!screen) {
        throw Error(Code::ScreenNotFound, "Nothing is left of the screen.");
    }
    if (!screen->row().deleted_at) {
        refuse_if_busy(screen->status());
        throw Error(Code::InvalidArgument, "Only a deleted screen can be purged. Delete it first.");
    }
    erase(*screen);
    Operation operation = begin(screen, {pass, OperationKind::Purge}, [](ScreenRow& row) {
        row.has_disk = false;
        return std::nullopt;
    });
    history_.add_event(*screen, "screen.purged", pass.caller().actor, "purged");
    return operation;
}

// The files go before anything is stored, since the disk may be full.
void Lifecycle::erase(Screen& deleted) {
    remove_files_of(context_, deleted.id());
    services_.commands.lose(deleted);
}

void Lifecycle::tick(const ScreenPtr& screen) {
    const bool stored = screen->save_if_behind();
    const Status status = screen->status();
    const Time now = context_.clock.now();
    if (status.row.deleted_at) {
        std::unique_lock lock(mutex_);
        // It may have been restored meanwhile.
        if (stored && screen->row().deleted_at) {
            const auto worker = workers_.extract(screen->id());
            registry_.remove(screen->id());
            lock.unlock();
        }
        return;
    }
    const auto is_over = [now](const ScreenRow& row) { return row.ends_at && *row.ends_at <= now; };
    const bool just_tried = status.operation && status.operation->kind == OperationKind::Delete &&
                            status.operation->done_at.value_or(now) + removal_retry_pause > now;
    if (is_over(status.row) && !status.row.hold && !status.is_saving() && !just_tried) {
        begin(screen, Order(OperationKind::Delete), [&](ScreenRow& row) {
            if (!is_over(row)) {
                throw Error(Code::OperationInProgress, "The screen's end was moved just as it came.");
            }
            return plan_removal(row);
        });
    }
}

void Lifecycle::purge_if_due(const ScreenRow& deleted) {
    const auto is_due = [&](const ScreenRow& row) {
        const std::optional<Time> until = restorable_until(row, context_.settings);
        return until && *until <= context_.earliest_now();
    };
    if (!is_due(deleted)) {
        return;
    }
    const auto lock = services_.admission.lock();
    if (const ScreenPtr screen = registry_.find_even_deleted(Scope::whole_server(), deleted.id);
        screen && is_due(screen->row())) {
        erase(*screen);
        screen->update(Saving::Required, [](Status& status) { status.row.has_disk = false; });
    }
}

}  // namespace screenhost::screens
