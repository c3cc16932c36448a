#include "screens/operations/task.hpp"

#include <spdlog/spdlog.h>

#include "common/log.hpp"

namespace screenhost::screens {
namespace {

/// The task has been replaced, or the server is stopping.
struct Cancelled {};

constexpr Seconds guest_flush_limit{10};

/// An operation's notice and error can quote the guest.
void mask_remarks(Operation& operation, const Secrets& secrets) {
    for (std::optional<std::string>* remark : {&operation.notice, &operation.error_message}) {
        if (*remark) {
            *remark = masked(**remark, secrets.of(operation.screen_id));
        }
    }
}

}  // namespace

Task::Task(const OperationServices& services, ScreenPtr screen)
    : services_(services),
      context_(services.context),
      host_(services.context.host),
      screen_(std::move(screen)),
      start_(screen_->status()) {}

void Task::run(const std::stop_token& stop) {
    stop_ = stop;
    const LogFields fields(
        Json::object({{"screen_id", screen_->id()},
                      {"request_id", start_.busy() ? Json(start_.operation->request_id) : Json()}}));
    try {
        try {
            work();
        } catch (const std::exception& error) {
            fail(as_error(error));
        }
    } catch (const Cancelled&) {
        spdlog::debug("Work on {} was cancelled", screen_->id());
    } catch (const std::exception& error) {
        spdlog::error("Cannot record the failure of {}: {}", screen_->id(), error.what());
    }
}

void Task::check_standing(const ScreenRow& row) const {
    const bool replaced =
        row.operation_id != start_.row.operation_id || (!start_.busy() && row.state != start_.row.state);
    if (stop_.stop_requested() || replaced) {
        throw Cancelled();
    }
}

void Task::change(const std::function<void(Status&)>& edit) {
    screen_->update(Saving::Eventually, [&](Status& status) {
        check_standing(status.row);
        edit(status);
        if (status.operation) {
            mask_remarks(*status.operation, services_.secrets);
        }
    });
}

void Task::commit(const std::function<void(Status&)>& edit) {
    screen_->update(Saving::Required, [&](Status& status) {
        check_standing(status.row);
        edit(status);
    });
    context_.store.database.sync();
}

void Task::progress(const std::string& step) {
    change([&](Status& status) {
        if (status.busy() && status.operation->progress != step) {
            status.operation->progress = step;
            status.operation->updated_at = context_.clock.now();
        }
    });
}

void Task::conclude(const std::string& event, const std::string& summary,
                    const std::function<void(Status&)>& edit, const std::optional<Error>& error) {
    const std::scoped_lock lock(screen_->concluding);
    change([&](Status& status) {
        edit(status);
        if (status.busy()) {
            finish(*status.operation, context_.clock.now(), error);
        }
    });
    services_.history.add_event(*screen_, event, start_.busy() ? start_.operation->actor : Actor(), summary);
    spdlog::info("{} ({}): {}", screen_->id(), start_.row.name, summary);
}

void Task::flush_guest(const Budget& budget) {
    try {
        if (const auto machine = screen_->machine()) {
            machine->flush_disk(budget.at_most(guest_flush_limit));
        }
    } catch (const Error& error) {
        spdlog::warn("{} is saved without writing its cache out: {}", screen_->id(), error.what());
    }
}

Task::Wait::Wait(const Task& task, Millis limit)
    : budget(limit, source.get_token()),
      on_stop(task.stop_, [this] { source.request_stop(); }),
      on_interrupt(task.screen_->interruption(), [this] { source.request_stop(); }) {}

Task::PatientWait::PatientWait(const Task& task, Millis patience)
    : Wait(task, patience + task.context_.settings.busy_timeout),
      watch(task.context_, task.screen_->id(), patience, source) {}

}  // namespace screenhost::screens
