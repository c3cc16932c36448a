#include "screens/operations/power_task.hpp"

#include "common/chores.hpp"
#include "common/scope_guard.hpp"
#include "screens/operations/saves.hpp"
#include "screens/states.hpp"

namespace screenhost::screens {
namespace {

// An operation that is picked up again can tell from these steps that the old boot, or disk, is still there.
constexpr const char* shutting_guest_down = "shutting down";
constexpr const char* replacing_disk = "replacing the disk";

constexpr const char* powering_on = "powering on";

/// A guest from memory answers at once, and gets this share of the time that a boot has.
constexpr int memory_timeouts_in_a_boot = 4;
constexpr Seconds continue_limit{30};

}  // namespace

void PowerTask::work() {
    if (start_.doing(OperationKind::Reset)) {
        reset();
        return boot();
    }
    if (start_.row.state == State::Deleting) {
        return remove();
    }
    if (!start_.keeps_commands()) {
        services_.commands.lose(*screen_);
    }
    switch (start_.row.state) {
        case State::Provisioning:
        case State::Starting:
            provision();
            return boot();
        case State::Running:
            return verify_adopted();
        case State::Restarting:
            if (!start_.busy()) {
                return await_reboot();
            }
            if (start_.operation->progress.value_or(shutting_guest_down) == shutting_guest_down) {
                shut_down();
            }
            return boot();
        case State::Stopping:
            if (start_.doing(OperationKind::Pause)) {
                return pause();
            }
            start_.row.state_reason == stopped_by_force ? power_off() : shut_down();
            host_.drop_memory(screen_->id());
            return conclude("screen.stopped", "stopped", [](Status& status) {
                status.row.state = State::Stopped;
                status.row.state_reason = "stopped_by_user";
            });
        case State::Deleting:
        case State::Stopped:
        case State::Paused:
        case State::Failed:
        case State::Deleted:
            return power_off();
    }
}

void PowerTask::provision() {
    if (!start_.row.has_disk) {
        make_beginning();
        progress("making the disk");
        host_.create_disk(screen_->id(), screen_->id(), start_.row.shape);
        commit([](Status& status) {
            status.row.has_disk = true;
            status.row.state = State::Starting;
        });
    }
    if (start_.doing(OperationKind::Restart)) {
        host_.drop_memory(screen_->id());
    }
}

// How the screen began is a save of its own, so that it needs none of what it came from.
void PowerTask::make_beginning() {
    const ScreenRow& row = start_.row;
    if (host_.find_save(row.id)) {
        return;
    }
    if (const auto from = start_.doing(OperationKind::Fork) ? start_.operation->save_id : row.template_id) {
        begin_from(context_, *from, row.id);
    } else if (row.parent_id) {
        await_parent();
    } else {
        host_.save_image(row.id, row.image, row.shape.resources);
    }
}

void PowerTask::await_parent() {
    progress("saving the original");
    std::optional<Operation> saving;
    if (const ScreenPtr parent =
            services_.registry.find(Scope::whole_server(), start_.row.parent_id.value())) {
        parent->changes.wait(within(copy_limit), [&] { return !parent->status().is_saving(screen_->id()); });
        saving = parent->status().operation;
    }
    if (!host_.find_save(screen_->id())) {
        const bool explained = saving && saving->save_id == screen_->id() && saving->error_code;
        throw Error(explained ? *saving->error_code : Code::ScreenUnavailable,
                    "The original could not be saved for this fork. " +
                        (explained ? saving->error_message.value_or("") : ""));
    }
}

void PowerTask::reset() {
    if (start_.operation->progress.value_or(replacing_disk) != replacing_disk) {
        return;
    }
    const std::string save = start_.operation->save_id.value_or(screen_->id());
    if (!host_.find_save(save)) {
        throw Error(Code::NotFound,
                    "The files to reset the screen to are missing. Restore them from a backup.");
    }
    progress(replacing_disk);
    services_.commands.lose(*screen_);
    screen_->attach(nullptr);
    host_.power_off_briefly(screen_->id());
    host_.create_disk(screen_->id(), save, start_.row.shape);
    commit([](Status& status) {
        status.operation->progress = powering_on;
        // If this boot fails, a later start must not take the snapshot's memory for a paused guest's.
        status.row.boot_id.clear();
    });
}

void PowerTask::boot() {
    const bool from_memory = power_on();
    try {
        return become_running(come_up(from_memory));
    } catch (const Error& error) {
        check_standing(screen_->row());
        if (!from_memory) {
            throw;
        }
        // A paused screen has no other copy of its memory, and may only be busy.
        if (is_resuming() && !screen_->vm_end.load()) {
            notice(fmt::format("The guest has resumed, but has not taken the time. {}", error.what()));
            return become_running(start_.row.boot_id);
        }
        note_start(false, error.what());
    }
    power_off();
    become_running(come_up(power_on()));
}

bool PowerTask::power_on() {
    progress(powering_on);
    screen_->vm_end = std::nullopt;
    Shape shape = start_.row.shape;
    shape.egress = std::min(shape.egress, context_.settings.egress);
    const Wait wait(*this, copy_limit);
    const bool for_it_alone = start_.doing(OperationKind::Start) || start_.doing(OperationKind::Restart) ||
                              (start_.doing(OperationKind::Fork) && !start_.operation->save_id);
    // One from the pool is on already.
    const bool prepared = screen_->status().operation.value().from_memory.has_value();
    const Admission::Room room =
        for_it_alone || prepared ? nullptr : services_.admission.reserve(shape.resources);
    std::optional<machine::Start> start;
    if (is_resuming() && host_.has_memory(screen_->id())) {
        host_.resume(screen_->id(), shape, wait.budget);
        start = {.from_memory = true};
    } else {
        start = host_.power_on(screen_->id(), shape, room ? machine::Reuse::Likely : machine::Reuse::Unlikely,
                               wait.budget);
    }
    if (start) {
        note_start(start->from_memory, start->obstacle);
    }
    if (start || !screen_->machine()) {
        screen_->attach(nullptr);
        screen_->attach(host_.connect(screen_->id(), shape.platform));
        services_.commands.follow(*screen_, *screen_->machine());
    }
    let_run(wait.budget.at_most(context_.settings.boot_timeout));
    // Without a record, as after a crash, the guest is treated as one that needs an address.
    return screen_->status().operation.value().from_memory.value_or(true);
}

void PowerTask::let_run(const Budget& budget) {
    for (;;) {
        try {
            return host_.let_run(screen_->id(), budget);
        } catch (const Error& error) {
            // Once the memory's file is gone, the screen cannot go back to being paused.
            if (!holds_work() || host_.has_memory(screen_->id()) || !budget.pause(100ms)) {
                throw;
            }
            spdlog::debug("{} does not run yet: {}", screen_->id(), error.what());
        }
    }
}

void PowerTask::note_start(bool from_memory, const std::optional<std::string>& obstacle) {
    change([&](Status& status) { status.operation.value().from_memory = from_memory; });
    if (obstacle) {
        notice("The saved memory could not be used, so the screen has booted from its disk. " + *obstacle);
        const ScreenRow& row = start_.row;
        const bool as_it_began = row.incarnation == 0 || start_.doing(OperationKind::Reset);
        if (as_it_began && !row.template_id && !row.parent_id && !start_.operation->save_id) {
            distrust_boot_save(context_, row.image, row.shape);
        }
    }
}

void PowerTask::notice(const std::string& text) {
    spdlog::warn("{}: {}", screen_->id(), text);
    change([&](Status& status) {
        std::optional<std::string>& notice = status.operation.value().notice;
        notice = notice ? *notice + " " + text : text;
    });
}

std::string PowerTask::come_up(bool from_memory) {
    const Millis limit =
        Millis(context_.settings.boot_timeout) / (from_memory ? memory_timeouts_in_a_boot : 1);
    std::string boot_id = await_desktop({}, limit);
    const Wait wait(*this, limit);
    const std::shared_ptr<machine::Machine> machine = screen_->machine();
    if (from_memory) {
        // Keys that were down when it was saved would repeat. If this fails, it is tried again later.
        screen_->held.distrust();
        const ScopeGuard release([&] { machine->input().release_all(wait.budget.at_most(2s)); });
    }
    if (const std::optional<std::string> problem = machine->take_identity(from_memory, wait.budget)) {
        notice(*problem);
    }
    return boot_id;
}

void PowerTask::await_reboot() {
    become_running(await_desktop(start_.row.boot_id, context_.settings.boot_timeout));
}

// The guest may have rebooted while no server was there to see it.
void PowerTask::verify_adopted() {
    try {
        const std::string boot_id = await_desktop({}, context_.settings.boot_timeout);
        if (boot_id != start_.row.boot_id) {
            become_running(boot_id);
        }
    } catch (const Error& error) {
        check_standing(screen_->row());
        // It stays running: screenshots and input may still work, and health shows the rest.
        spdlog::warn("The guest of {} does not answer: {}", screen_->id(), error.what());
    }
}

std::string PowerTask::await_desktop(const std::string& previous_boot, Millis patience) {
    const PatientWait wait(*this, patience);
    check_vm();
    do {
        // The machine fits its own steps into the budget that it is given.
        const Budget round = wait.budget.at_most(patience);
        try {
            std::string boot_id =
                screen_->machine()->await_desktop([this](const std::string& step) { progress(step); }, round);
            if (boot_id != previous_boot) {
                return boot_id;
            }
        } catch (const Error&) {
            check_vm();
            if (wait.budget.spent() || !round.spent()) {
                throw;
            }
        }
    } while (wait.budget.pause(200ms));
    check_vm();
    throw unavailable(previous_boot.empty() ? "The desktop did not come up in time."
                                            : "The guest did not come back from its reboot.");
}

void PowerTask::become_running(const std::string& boot_id) {
    const ScreenRow& row = start_.row;
    const bool resumed = start_.doing(OperationKind::Start) && boot_id == row.boot_id &&
                         screen_->status().operation->from_memory.value_or(true);
    std::string verb =
        row.state == State::Restarting || row.state == State::Running ? "restarted" : "started";
    if (row.incarnation == 0) {
        verb = "created";
    } else if (resumed || start_.doing(OperationKind::Reset)) {
        verb = resumed ? "resumed" : "reset";
    }
    screen_->desktop = row.shape.desktop;
    conclude("screen." + verb, start_.busy() ? verb : "the guest rebooted", [&](Status& status) {
        check_vm();
        status.row.state = State::Running;
        status.row.state_reason.reset();
        status.row.boot_id = boot_id;
        if (!resumed) {
            status.row.person_pasted = false;
            ++status.row.incarnation;
        }
    });
}

void PowerTask::save_memory() {
    progress("saving the memory");
    const Wait wait(*this, copy_limit);
    flush_guest(wait.budget);
    host_.pause(screen_->id(), start_.row.shape, wait.budget);
}

void PowerTask::pause() {
    save_memory();
    power_off();
    conclude("screen.paused", "paused", [](Status& status) { status.row.state = State::Paused; });
}

void PowerTask::shut_down() {
    progress(shutting_guest_down);
    const Millis patience = context_.settings.shutdown_timeout;
    const PatientWait wait(*this, patience);
    // A guest whose memory is in a file stands still for good.
    if (const auto machine = screen_->machine();
        machine && !screen_->vm_end.load() && !host_.has_memory(screen_->id())) {
        // A guest that is in the middle of a reboot does not hear the first request.
        do {
            try {
                machine->request_shutdown(wait.budget.at_most(10s));
            } catch (const Error& error) {
                spdlog::debug("Cannot ask {} to shut down: {}", screen_->id(), error.what());
            }
        } while (wait.budget.pause(patience / 2));  // The VM's end interrupts this.
        check_standing(screen_->row());
        if (!screen_->vm_end.load()) {
            notice("The guest did not shut down in time, so its power was cut.");
        }
    }
    power_off();
}

void PowerTask::power_off() {
    screen_->attach(nullptr);
    host_.power_off(screen_->id());
}

void PowerTask::remove() {
    const bool keep = start_.row.kind == store::Kind::Persistent && start_.row.incarnation > 0 &&
                      context_.settings.keep_deleted_days > 0;
    if (keep && start_.row.state_reason == deleted_while_paused && !host_.has_memory(screen_->id())) {
        best_effort("keep a deleted screen's memory", [this] { save_memory(); });
        check_standing(screen_->row());
    }
    // A disk that can be brought back should have all that was written to it.
    if (keep && start_.row.state_reason) {
        shut_down();
    }
    power_off();
    // A paused screen keeps its memory, and the commands in that, for a restore.
    if (!keep || !host_.has_memory(screen_->id())) {
        services_.commands.lose(*screen_);
    }
    if (!keep) {
        progress("removing the disk");
        // A create or a fork may be linking one of these saves.
        { const auto lock = services_.admission.lock(); }
        remove_files_of(context_, screen_->id());
    }
    conclude("screen.deleted", "deleted", [&](Status& status) {
        status.row.state = State::Deleted;
        status.row.state_reason.reset();
        status.row.has_disk = keep;
        status.row.deleted_at = context_.clock.now();
    });
}

bool PowerTask::is_resuming() const {
    return start_.doing(OperationKind::Start) && !start_.row.boot_id.empty();
}

bool PowerTask::holds_work() const {
    const std::optional<Operation> operation = screen_->status().operation;
    if (start_.doing(OperationKind::Reset)) {
        return !operation.value().progress;
    }
    if (is_resuming()) {
        return operation.value().from_memory.value_or(true);
    }
    return start_.doing(OperationKind::Pause) || start_.row.state == State::Running;
}

bool PowerTask::is_powered() const {
    // If libvirt cannot be asked, the VM's end would have been heard of.
    bool powered = screen_->machine() && !screen_->vm_end.load();
    best_effort("list the VMs", [&] {
        const std::vector<std::string> all = host_.powered();
        powered = powered && std::count(all.begin(), all.end(), screen_->id()) > 0;
    });
    return powered;
}

bool PowerTask::keep_work(const Error& error) {
    const char* event = start_.doing(OperationKind::Pause) ? "save.failed" : "screen.failed";
    const auto explained = [&](const char* outcome) {
        return Error(error.code(), fmt::format("{} {}", error.what(), outcome));
    };
    bool paused = false;
    best_effort("look for a screen's memory", [&] { paused = host_.has_memory(screen_->id()); });
    if (paused) {
        best_effort("power a paused screen off", [this] { power_off(); });
        conclude(
            event, error.what(), [](Status& status) { status.row.state = State::Paused; },
            explained(
                "The screen is paused, and keeps its memory. Start it again, or restart it to give that "
                "memory up and boot from its disk."));
        return true;
    }
    if (!is_powered()) {
        return false;
    }
    // A failed pause or resume can leave the guest standing still.
    const char* outcome = "The guest could not be continued. Pause the screen and start it to try again.";
    best_effort("continue a guest", [&] {
        let_run(within(continue_limit));
        outcome = "The screen runs on.";
    });
    const auto run_on = [this](Status& status) {
        status.row.state = screen_->vm_end.load() ? State::Failed : State::Running;
    };
    if (start_.busy()) {
        conclude(event, error.what(), run_on, explained(outcome));
    }
    return true;
}

void PowerTask::fail(const Error& error) {
    check_standing(screen_->row());
    spdlog::error("{} failed while {}: {}", screen_->id(), name_of(start_.row.state), error.what());
    if (holds_work() && keep_work(error)) {
        return;
    }
    best_effort("power a failed screen off", [this] { power_off(); });
    if (!uses_memory(start_.row.state)) {
        return;
    }
    best_effort("end a failed screen's commands", [this] { services_.commands.lose(*screen_); });
    const auto edit = [&](Status& status) {
        status.row.state = State::Failed;
        status.row.state_reason = "failed_while_" + std::string(name_of(start_.row.state));
    };
    bool hopeless = false;
    best_effort("look for a fork's beginning", [&] {
        hopeless = start_.row.parent_id && !screen_->row().has_disk && !host_.find_save(screen_->id());
    });
    conclude("screen.failed", error.what(), edit,
             Error(error.code(), fmt::format(fmt::runtime(hopeless ? "{} Delete {}, and fork again."
                                                                   : "{} Start {} again, or delete it."),
                                             error.what(), screen_->id())));
}

void PowerTask::check_vm() const {
    if (const std::optional<machine::GuestEvent> end = screen_->vm_end) {
        throw unavailable(*end == machine::GuestEvent::Crashed
                              ? "The VM crashed before its desktop was up."
                              : "The guest powered off before its desktop was up.");
    }
}

}  // namespace screenhost::screens
