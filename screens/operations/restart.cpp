#include "screens/operations/lifecycle.hpp"

namespace screenhost::screens {

Operation Lifecycle::restart(const Pass& pass) {
    return power_up(pass, {pass, OperationKind::Restart}, [](Status& status) {
        if (uses_memory(status.row.state)) {
            return Step::ShutDown;
        }
        return status.row.has_disk ? Step::DropMemory : Step::MakeDisk;
    });
}

void run_restart(Task& task) {
    task.services.commands.lose(task.screen);
    // After a host reboot, only a few screens boot at a time, or they would starve each other.
    Reservation boot_turn;
    while (task.step() == Step::AwaitBootTurn && !boot_turn) {
        task.progress("waiting for other screens to boot");
        power_off(task);
        boot_turn = task.services.admission.await_boot_turn(task.within(1h));
    }
    if (task.step() == Step::ShutDown) {
        shut_down(task);
    }
    if (task.step() == Step::MakeDisk) {
        make_disk(task, Step::DropMemory);
    }
    if (task.step() == Step::DropMemory) {
        task.host.drop_memory(task.id);
    }
    boot(task);
}

}  // namespace screenhost::screens
