#include "screens/operations/lifecycle.hpp"

namespace screenhost::screens {

Operation Lifecycle::pause(const Pass& pass) {
    return begin(pass.screen_ptr(), {pass, OperationKind::Pause}, [](Status& status) -> std::optional<Step> {
        ScreenRow& row = status.row;
        if (row.state != State::Running && row.state != State::Paused) {
            throw not_running(row.state);
        }
        require_nothing_private(row);
        if (row.state == State::Paused) {
            return std::nullopt;
        }
        row.state = State::Stopping;
        return Step::SaveMemory;
    });
}

void run_pause(Task& task) {
    // The screen has no machine if its VM ended while no server was running, as in a reboot of the host.
    const bool has_vm = task.screen.machine() != nullptr;
    if (has_vm) {
        save_memory(task);
    }
    power_off(task);
    if (has_vm || task.host.has_memory(task.id)) {
        return task.conclude({EventKind::ScreenPaused}, [](ScreenRow& row) { row.state = State::Paused; });
    }
    task.services.commands.lose(task.screen);
    const auto mark_stopped = [](ScreenRow& row) {
        row.state = State::Stopped;
        row.state_reason = "stopped_while_server_was_down";
    };
    task.conclude({EventKind::ScreenStopped, {}, "the VM ended while the server was down"}, mark_stopped,
                  Error(Code::ScreenNotRunning,
                        "The VM ended before its memory was saved. The screen is stopped, and "
                        "keeps its disk. Start it to boot."));
}

}  // namespace screenhost::screens
