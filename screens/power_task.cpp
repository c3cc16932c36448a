#include "screens/power_task.hpp"

#include <spdlog/spdlog.h>

#include "common/log.hpp"

namespace screenhost::screens {
namespace {

/// The task has been replaced, or the server is stopping.
struct Cancelled {};

// A restart that is picked up again can tell from this step that the old boot has ended.
constexpr const char* powering_on = "powering on";
constexpr const char* shutting_guest_down = "shutting down";

}  // namespace

PowerTask::PowerTask(const Context& context, CommandBook& commands, History& history, ScreenPtr screen)
    : context_(context),
      commands_(commands),
      history_(history),
      screen_(std::move(screen)),
      start_(screen_->status()) {}

void PowerTask::run(const std::stop_token& stop) {
    stop_ = stop;
    const LogFields fields(
        Json::object({{"screen_id", screen_->id()},
                      {"request_id", start_.busy() ? Json(start_.operation->request_id) : Json()}}));
    try {
        try {
            if (start_.row.state != State::Running) {
                commands_.lose(*screen_);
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
                    shut_down();
                    return conclude("screen.stopped", "stopped", [](Status& status) {
                        status.row.state = State::Stopped;
                        status.row.state_reason = "stopped_by_user";
                    });
                case State::Deleting:
                    return remove();
                case State::Stopped:
                case State::Failed:
                case State::Deleted:
                    return power_off();
            }
        } catch (const std::exception& error) {
            fail(as_error(error));
        }
    } catch (const Cancelled&) {
        spdlog::debug("Work on {} was cancelled", screen_->id());
    }
}

void PowerTask::provision() {
    if (!start_.row.has_disk) {
        progress("making the disk");
        context_.host.create_disk(screen_->id(), start_.row.image, start_.row.shape.resources);
    }
    change([](Status& status) {
        status.row.has_disk = true;
        status.row.state = State::Starting;
    });
}

void PowerTask::boot() {
    progress(powering_on);
    const std::vector<std::string> powered = context_.host.powered();
    screen_->attach(nullptr);
    screen_->vm_end = std::nullopt;
    if (std::find(powered.begin(), powered.end(), screen_->id()) == powered.end()) {
        Shape shape = start_.row.shape;
        shape.egress = std::min(shape.egress, context_.settings.egress);
        context_.host.power_on(screen_->id(), shape);
    }
    screen_->attach(context_.host.connect(screen_->id()));
    become_running(await_desktop({}));
}

void PowerTask::await_reboot() {
    become_running(await_desktop(start_.row.boot_id));
}

// The guest may have rebooted while no server was there to see it.
void PowerTask::verify_adopted() {
    try {
        const std::string boot_id = await_desktop({});
        if (boot_id != start_.row.boot_id) {
            become_running(boot_id);
        }
    } catch (const Error& error) {
        check_standing(screen_->row());
        // It stays running: screenshots and input may still work, and health shows the rest.
        spdlog::warn("The guest of {} does not answer: {}", screen_->id(), error.what());
    }
}

std::string PowerTask::await_desktop(const std::string& previous_boot) {
    const Wait wait(*this, context_.settings.boot_timeout);
    const Budget& limit = wait.budget;
    check_vm();
    try {
        for (;;) {
            std::string boot_id =
                screen_->machine()->await_desktop([this](const std::string& step) { progress(step); }, limit);
            if (boot_id != previous_boot) {
                return boot_id;
            }
            if (!limit.pause(200ms)) {
                throw unavailable("The guest did not come back from its reboot.");
            }
        }
    } catch (const Error&) {
        check_vm();
        throw;
    }
}

void PowerTask::become_running(const std::string& boot_id) {
    const bool created = start_.row.incarnation == 0;
    const bool restarted = start_.row.state == State::Restarting || start_.row.state == State::Running;
    const std::string verb = created ? "created" : (restarted ? "restarted" : "started");
    screen_->desktop = start_.row.shape.desktop;
    conclude("screen." + verb, start_.busy() ? verb : "the guest rebooted", [&](Status& status) {
        check_vm();
        status.row.state = State::Running;
        status.row.state_reason.reset();
        status.row.boot_id = boot_id;
        status.row.person_pasted = false;
        ++status.row.incarnation;
    });
}

void PowerTask::shut_down() {
    progress(shutting_guest_down);
    const Wait wait(*this, context_.settings.shutdown_timeout);
    if (const auto machine = screen_->machine(); machine && !screen_->vm_end.load()) {
        try {
            machine->request_shutdown(wait.budget.at_most(10s));

        } catch (const Error& error) {
            spdlog::warn("Cannot ask {} to shut down: {}", screen_->id(), error.what());
        }
        wait.budget.pause(context_.settings.shutdown_timeout);  // The VM's end interrupts this.
        check_standing(screen_->row());
        if (!screen_->vm_end.load()) {
            spdlog::warn("{} did not shut down, so it is powered off", screen_->id());
        }
    }
    power_off();
}

void PowerTask::power_off() {
    screen_->attach(nullptr);
    context_.host.power_off(screen_->id());
}

void PowerTask::remove() {
    const bool keep = start_.row.kind == store::Kind::Persistent && start_.row.incarnation > 0 &&
                      context_.settings.keep_deleted_days > 0;
    // A disk that can be brought back should have all that was written to it.
    if (keep && start_.row.state_reason == "was_running") {
        shut_down();
    }
    power_off();
    if (!keep) {
        progress("removing the disk");
        context_.host.remove_disk(screen_->id());
    }
    conclude("screen.deleted", "deleted", [&](Status& status) {
        status.row.state = State::Deleted;
        status.row.state_reason.reset();
        status.row.has_disk = keep;
        status.row.deleted_at = context_.clock.now();
    });
}

void PowerTask::fail(const Error& error) {
    check_standing(screen_->row());
    spdlog::error("{} failed while {}: {}", screen_->id(), name_of(start_.row.state), error.what());
    try {
        power_off();
    } catch (const std::exception& second) {
        spdlog::error("Cannot power {} off: {}", screen_->id(), second.what());
    }
    if (start_.row.state == State::Stopped || start_.row.state == State::Failed) {
        return;
    }
    const auto edit = [&](Status& status) {
        status.row.state = State::Failed;
        status.row.state_reason = "failed_while_" + std::string(name_of(start_.row.state));
    };
    conclude(
        "screen.failed", error.what(), edit,
        Error(error.code(), fmt::format("{} Start {} again, or delete it.", error.what(), screen_->id())));
}

void PowerTask::check_standing(const ScreenRow& row) const {
    const bool replaced =
        row.operation_id != start_.row.operation_id || (!start_.busy() && row.state != start_.row.state);
    if (stop_.stop_requested() || replaced) {
        throw Cancelled();
    }
}

void PowerTask::change(const std::function<void(Status&)>& edit) {
    screen_->update(Saving::Eventually, [&](Status& status) {
        check_standing(status.row);
        edit(status);
    });
}

void PowerTask::progress(const std::string& step) {
    change([&](Status& status) {
        if (status.busy() && status.operation->progress != step) {
            status.operation->progress = step;
            status.operation->updated_at = context_.clock.now();
        }
    });
}

void PowerTask::conclude(const std::string& event, const std::string& summary,
                         const std::function<void(Status&)>& edit, const std::optional<Error>& error) {
    change([&](Status& status) {
        edit(status);
        if (status.busy()) {
            finish(*status.operation, context_.clock.now(), error);
        }
    });
    history_.add_event(*screen_, event, start_.busy() ? start_.operation->actor : Actor(), summary);
    spdlog::info("{} ({}): {}", screen_->id(), start_.row.name, summary);
}

PowerTask::Wait::Wait(const PowerTask& task, Seconds limit)
    : budget(limit, source.get_token()),
      on_stop(task.stop_, [this] { source.request_stop(); }),
      on_interrupt(task.screen_->interruption(), [this] { source.request_stop(); }) {}

void PowerTask::check_vm() const {
    if (const std::optional<machine::GuestEvent> end = screen_->vm_end) {
        throw unavailable(*end == machine::GuestEvent::Crashed
                              ? "The VM crashed before its desktop was up."
                              : "The guest powered off before its desktop was up.");
    }
}

}  // namespace screenhost::screens
