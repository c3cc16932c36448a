#include "screens/operations/lifecycle.hpp"

namespace screenhost::screens {
namespace {

std::optional<Step> plan_stop(Status& status, Step first_step) {
    if (status.row.state == State::Stopped) {
        return std::nullopt;
    }
    status.row.state = State::Stopping;
    status.row.state_reason.reset();
    return first_step;
}

}  // namespace

Operation Lifecycle::stop(const Pass& pass) {
    return begin(pass.screen_ptr(), {pass, OperationKind::Stop},
                 [](Status& status) { return plan_stop(status, Step::ShutDown); });
}

Operation Lifecycle::stop_by_force(const Pass& pass) {
    if (const std::scoped_lock lock(mutex_); pass.screen().status().doing(OperationKind::Delete)) {
        const Status status = pass.screen().update(Saving::Eventually, [](Status& next) {
            if (next.busy()) {
                next.operation->step = Step::PowerOff;
            }
        });
        launch(pass.screen_ptr());
        return status.operation.value();
    }
    Order order(pass, OperationKind::Stop);
    order.by_force = true;
    return begin(pass.screen_ptr(), order, [](Status& status) { return plan_stop(status, Step::PowerOff); });
}

void run_stop(Task& task) {
    task.services.commands.lose(task.screen);
    task.step() == Step::ShutDown ? shut_down(task) : power_off(task);
    task.host.drop_memory(task.id);
    task.conclude({EventKind::ScreenStopped}, [](ScreenRow& row) {
        row.state = State::Stopped;
        row.state_reason = "stopped_by_user";
    });
}

}  // namespace screenhost::screens
