#include "screens/operations/task.hpp"

#include "common/log.hpp"

namespace screenhost::screens {
namespace {

/// Thrown to unwind a task that has been replaced, or because the server is stopping.
struct Cancelled {};

/// Convert, Restore and Purge are missing, since they finish at once and need no task.
const std::map<OperationKind, void (*)(Task&)> work_by_kind = {
    {OperationKind::Create, run_start},      {OperationKind::Fork, run_start},
    {OperationKind::Start, run_start},       {OperationKind::Stop, run_stop},
    {OperationKind::Restart, run_restart},   {OperationKind::Pause, run_pause},
    {OperationKind::Reset, run_reset},       {OperationKind::Delete, run_delete},
    {OperationKind::SaveSnapshot, run_save}, {OperationKind::SaveTemplate, run_save},
    {OperationKind::SaveForFork, run_save}};

}  // namespace

void Task::run(const std::stop_token& stop) {
    stop_ = stop;
    const LogFields fields(Json::object(
        {{"screen_id", id}, {"request_id", start.busy() ? Json(start.operation->request_id) : Json()}}));
    try {
        try {
            const auto work = start.busy() ? work_by_kind.at(start.operation->kind) : follow_guest;
            work(*this);
        } catch (const std::exception& error) {
            leave_if_cancelled();
            start.is_saving() ? fail_save(*this, as_error(error)) : fail_power_change(*this, as_error(error));
        }
    } catch (const Cancelled&) {
        spdlog::debug("Work on {} was cancelled", id);
    } catch (const std::exception& error) {
        spdlog::error("Cannot record the failure of {}: {}", id, error.what());
    }
}

void Task::leave_if_cancelled(const ScreenRow& row) const {
    const bool replaced =
        row.operation_id != start.row.operation_id || (!start.busy() && row.state != start.row.state);
    if (stop_.stop_requested() || replaced) {
        throw Cancelled();
    }
}

std::optional<Step> Task::step() const {
    const Status status = screen.status();
    leave_if_cancelled(status.row);
    return status.busy() ? status.operation->step : std::nullopt;
}

void Task::change(const std::function<void(Status&)>& edit, Saving saving) {
    screen.update(saving, [&](Status& status) {
        leave_if_cancelled(status.row);
        edit(status);
    });
}

void Task::commit(const std::function<void(Status&)>& edit) {
    change(edit, Saving::Required);
    context.store.database.sync();
}

void Task::advance(Step next, const std::string& text) {
    change([&](Status& status) {
        status.operation.value().step = next;
        status.operation->progress = text;
        status.operation->updated_at = context.clock.now();
    });
}

void Task::progress(const std::string& text) {
    change([&](Status& status) {
        if (status.busy() && status.operation->progress != text) {
            status.operation->progress = text;
            status.operation->updated_at = context.clock.now();
        }
    });
}

// Notices, errors and summaries can quote the guest, so they are masked before they are stored.
void Task::notice(const std::string& text) {
    spdlog::warn("{}: {}", id, text);
    const std::string shown = masked(text, services.secrets.of(id));
    change([&](Status& status) {
        std::optional<std::string>& notices = status.operation.value().notice;
        notices = notices ? *notices + " " + shown : shown;
    });
}

void Task::conclude(Event event, const std::function<void(ScreenRow&)>& edit,
                    const std::optional<Error>& error) {
    std::optional<Error> shown;
    if (error) {
        const Mask secrets = services.secrets.of(id);
        shown = Error(error->code(), masked(error->what(), secrets));
        event.summary = masked(event.summary, secrets);
    }
    change([&](Status& status) {
        if (edit) {
            edit(status.row);
        }
        if (status.busy()) {
            event.actor = status.operation->actor;
            status.operation->finish(context.clock.now(), shown);
        }
        status.event = event;
    });
    spdlog::info("{} ({}): {}", id, start.row.name, history_row(event, id, {}).summary);
}

}  // namespace screenhost::screens
