#include "screens/lifecycle.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"
#include "common/undo.hpp"
#include "screens/states.hpp"

namespace screenhost::screens {

using machine::GuestEvent;

namespace {

constexpr Seconds removal_retry_pause{60};

Operation new_operation(const std::string& screen_id, OperationKind kind, const Actor& actor,
                        const std::string& request_id, Time now) {
    return {.id = new_id("op"),
            .screen_id = screen_id,
            .kind = kind,
            .actor = actor,
            .request_id = request_id,
            .created_at = now,
            .updated_at = now};
}

State plan_removal(ScreenRow& row) {
    // A guest that is still booting has nothing to save, and may not hear a request to shut down.
    const bool up =
        row.state == State::Running || row.state == State::Stopping || row.state == State::Restarting;
    row.state_reason = up ? std::optional("was_running") : std::nullopt;
    return State::Deleting;
}

}  // namespace

Lifecycle::Lifecycle(const Context& context, Registry& registry, CommandBook& commands, History& history)
    : context_(context), registry_(registry), commands_(commands), history_(history) {
    // Events wait for the lock, so none falls between this list and the adoption.
    Undo deafen([this] { context_.host.listen([](const std::string& /*id*/, GuestEvent /*event*/) {}); });
    const std::scoped_lock lock(mutex_);
    context.host.listen([this](const std::string& id, GuestEvent event) { on_guest_event(id, event); });
    const std::vector<std::string> powered = context.host.powered();
    const std::string boot = context.host.status().boot_id;
    const std::string last_boot = context.store.read_setting(store::setting::host_boot);
    for (const ScreenPtr& screen : registry.all()) {
        adopt(screen, std::find(powered.begin(), powered.end(), screen->id()) != powered.end(),
              !last_boot.empty() && last_boot != boot);
    }
    if (last_boot != boot) {
        const Undo even_on_a_full_disk([&] { context.store.put_setting(store::setting::host_boot, boot); });
    }
    for (const std::string& id : powered) {
        if (!registry.find(id)) {
            spdlog::warn("Powering off {}, which is no screen of this server", id);
            context.host.power_off(id);
        }
    }
    // A screen is stored before its disk is made, so no crash leaves one behind. Such a disk means
    // that the database was replaced, and it may be the only copy of someone's work.
    for (const std::string& id : context.host.disks()) {
        if (!context.store.screens.find(id)) {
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
    for (const ScreenPtr& screen : registry_.all()) {
        screen->attach(nullptr);
    }
}

void Lifecycle::adopt(const ScreenPtr& screen, bool powered, bool host_rebooted) {
    const Status status = screen->status();
    if (powered) {
        screen->attach(context_.host.connect(screen->id()));
        commands_.follow(*screen, *screen->machine());
    } else if (uses_memory(status.row.state) && !status.busy() && host_rebooted) {
        screen->update(Saving::Eventually, [&](Status& next) {
            next.operation =
                new_operation(screen->id(), OperationKind::Restart, {}, new_id("req"), context_.clock.now());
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
    if (!powered) {
        commands_.lose(*screen);
    }
    if (powered || uses_memory(status.row.state)) {
        launch(screen);
    }
}

void Lifecycle::launch(const ScreenPtr& screen) {
    std::jthread& worker = workers_[screen->id()];
    worker.request_stop();
    worker =
        std::jthread([previous = std::move(worker), task = PowerTask(context_, commands_, history_, screen)](
                         const std::stop_token& stop) mutable {
            previous = {};  // Waits for it.
            task.run(stop);
        });
}

void Lifecycle::on_guest_event(const std::string& id, GuestEvent event) {
    const ScreenPtr screen = registry_.find(id);
    if (!screen) {
        return;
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

Operation Lifecycle::begin(const ScreenPtr& screen, OperationKind kind, const Actor& actor,
                           const std::string& request_id, const Plan& plan) {
    std::unique_lock lock(mutex_);
    bool has_work = false;
    // These are how room is made on a disk that is too full to record them.
    const bool frees = kind == OperationKind::Delete || kind == OperationKind::Stop;
    const Status status = screen->update(frees ? Saving::Eventually : Saving::Required, [&](Status& next) {
        if (next.row.deleted_at && kind != OperationKind::Restore) {
            throw Error(Code::ScreenNotFound, "The screen has been deleted.");
        }
        if (kind != OperationKind::Start) {
            refuse_if_held(next.row, actor, context_.clock.now());
        }
        if (next.busy() && kind == OperationKind::Delete && next.operation->kind == kind) {
            return;
        }
        if (kind != OperationKind::Delete) {
            refuse_if_busy(next);
        }
        const Time now = context_.clock.now();
        next.operation = new_operation(screen->id(), kind, actor, request_id, now);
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

void Lifecycle::admit(const Resources& wanted) {
    std::vector<Resources> admitted;
    for (const ScreenPtr& screen : registry_.all()) {
        if (const ScreenRow row = screen->row(); uses_memory(row.state)) {
            admitted.push_back(row.shape.resources);
        }
    }
    context_.host.admit(wanted, admitted);
}

void Lifecycle::check_quota() const {
    const int cap = context_.settings.max_screens;
    if (registry_.count() >= cap) {
        throw Error(
            Code::QuotaExceeded,
            fmt::format("This server has its limit of {} screens. Delete one, or raise --max-screens.", cap))
            .with("screen_cap", cap);
    }
}

Shape Lifecycle::check_shape(const NewScreen& request) const {
    const Settings& settings = context_.settings;
    if (request.egress > settings.egress) {
        throw invalid("egress", Problem::OutOfRange,
                      "This server runs with '--egress none', so no screen can have more.");
    }
    for (const auto& [name, wanted, most] : {std::tuple("vcpu", request.resources.vcpu, settings.max_vcpu),
                                             {"disk_gb", request.resources.disk_gb, settings.max_disk_gb}}) {
        if (wanted > most) {
            throw invalid(fmt::format("resources.{}", name), Problem::OutOfRange,
                          fmt::format("'resources.{}' can be {} at most on this server.", name, most));
        }
    }
    Shape shape{request.resources, request.desktop, request.egress.value_or(settings.egress)};
    for (std::size_t i = 0; i < request.allowed.size(); ++i) {
        try {
            shape.allowed.insert(context_.host.check_allowed(request.allowed[i]));
        } catch (const Error& error) {
            throw invalid(fmt::format("egress.allow[{}]", i), Problem::Malformed, error.what());
        }
    }
    return shape;
}

Operation Lifecycle::create(const Pass& pass, const NewScreen& request) {
    const Settings& settings = context_.settings;
    if (pass.caller().screen_ids) {
        throw Error(Code::PermissionDenied, "This key is bound to certain screens, so it cannot create one.");
    }
    if (request.ends_in && request.kind != store::Kind::Disposable) {
        throw invalid("ends_in_s", Problem::Conflict,
                      "Only a disposable screen has an end time. Add \"kind\": \"disposable\".");
    }
    const Time now = context_.clock.now();
    ScreenRow row{.id = new_id("scr"),
                  .name = request.name.empty() ? "screen-" + random_text(6) : request.name,
                  .kind = request.kind,
                  .color = request.color,
                  .labels = request.labels,
                  .history_detail = request.history_detail,
                  .image = request.image.value_or(settings.default_image),
                  .shape = check_shape(request),
                  .created_by = pass.caller().actor,
                  .created_at = now,
                  .ends_at = request.ends_in ? std::optional(now + *request.ends_in) : std::nullopt};
    context_.host.check_image(row.image, row.shape.resources);

    const std::scoped_lock lock(admission_);
    Operation operation;
    registry_.with_name(row.name, row.id, [&] {
        check_quota();
        admit(row.shape.resources);
        operation =
            begin(std::make_shared<Screen>(context_, Status{row}), OperationKind::Create, pass.caller().actor,
                  pass.request_id(), [](ScreenRow& /*row*/) { return State::Provisioning; });
    });
    return operation;
}

Operation Lifecycle::power_up(const Pass& pass, OperationKind kind, std::optional<State> if_up) {
    const std::scoped_lock lock(admission_);
    if (const ScreenRow row = pass.screen().row(); !uses_memory(row.state)) {
        admit(row.shape.resources);
    }
    return begin(pass.screen_ptr(), kind, pass.caller().actor, pass.request_id(), [&](ScreenRow& row) {
        if (kind == OperationKind::Start && row.state == State::Restarting) {
            throw Error(Code::OperationInProgress,
                        "The guest is rebooting. Wait until the screen is running.")
                .retry_after(2s);
        }
        row.state_reason.reset();
        return uses_memory(row.state) ? if_up : State::Starting;
    });
}

Operation Lifecycle::start(const Pass& pass) {
    return power_up(pass, OperationKind::Start, std::nullopt);
}

Operation Lifecycle::restart(const Pass& pass) {
    return power_up(pass, OperationKind::Restart, State::Restarting);
}

Operation Lifecycle::stop(const Pass& pass) {
    return begin(pass.screen_ptr(), OperationKind::Stop, pass.caller().actor, pass.request_id(),
                 [](ScreenRow& row) {
                     return row.state == State::Stopped ? std::nullopt : std::optional(State::Stopping);
                 });
}

Operation Lifecycle::convert(const Pass& pass, store::Kind kind) {
    return begin(pass.screen_ptr(), OperationKind::Convert, pass.caller().actor, pass.request_id(),
                 [&](ScreenRow& row) {
                     row.kind = kind;
                     if (kind == store::Kind::Persistent) {
                         row.ends_at.reset();
                     }
                     return std::nullopt;
                 });
}

Operation Lifecycle::remove(const Pass& pass) {
    return begin(pass.screen_ptr(), OperationKind::Delete, pass.caller().actor, pass.request_id(),
                 plan_removal);
}

Operation Lifecycle::restore(const Pass& pass) {
    const std::scoped_lock lock(admission_);
    // The pass's copy of a deleted screen may be from before a purge or another restore.
    const ScreenPtr screen = registry_.find_even_deleted(pass.screen().id());
    const ScreenRow deleted = screen ? screen->row() : pass.screen().row();
    if (screen && !deleted.deleted_at) {
        refuse_if_busy(screen->status());
        throw Error(Code::InvalidArgument, "The screen is not deleted, so there is nothing to restore.");
    }
    if (!screen || !deleted.has_disk) {
        throw Error(Code::ScreenNotFound,
                    fmt::format("The screen's disk is gone. Only a persistent screen that has run can be "
                                "restored, within {} days.",
                                context_.settings.keep_deleted_days));
    }
    const std::string name = registry_.is_named(deleted.name, deleted.id)
                                 ? deleted.name.substr(0, 56) + "-" + random_text(6)
                                 : deleted.name;
    Operation operation;
    registry_.with_name(name, deleted.id, [&] {
        check_quota();
        operation = begin(screen, OperationKind::Restore, pass.caller().actor, pass.request_id(),
                          [&](ScreenRow& row) {
                              row.name = name;
                              row.state = State::Stopped;
                              row.state_reason = "restored";
                              row.deleted_at.reset();
                              return std::nullopt;
                          });
    });
    history_.add_event(*screen, "screen.restored", pass.caller().actor, "restored");
    return operation;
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
    if (is_over(status.row) && !status.row.hold && !just_tried) {
        begin(screen, OperationKind::Delete, {}, new_id("req"), [&](ScreenRow& row) {
            if (!is_over(row)) {
                throw Error(Code::OperationInProgress, "The screen's end was moved just as it came.");
            }
            return plan_removal(row);
        });
    }
}

void Lifecycle::purge(const ScreenRow& deleted) {
    const auto is_due = [&](const ScreenRow& row) {
        const std::optional<Time> until = restorable_until(row, context_.settings);
        return until && *until <= context_.clock.now();
    };
    if (!is_due(deleted)) {
        return;
    }
    const std::scoped_lock lock(admission_);
    if (const ScreenPtr screen = registry_.find_even_deleted(deleted.id); screen && is_due(screen->row())) {
        context_.host.remove_disk(deleted.id);
        screen->update(Saving::Required, [](Status& status) { status.row.has_disk = false; });
    }
}

}  // namespace screenhost::screens
