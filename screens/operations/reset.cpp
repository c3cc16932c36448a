#include "screens/operations/snapshots_and_templates.hpp"

namespace screenhost::screens {

Operation Saves::reset(const Pass& pass, const std::optional<std::string>& snapshot_id) {
    // The pin is needed only until the operation has begun. From then on, delete_snapshot() refuses.
    PinnedSave source;
    if (snapshot_id) {
        source = pin_save(services_, store::SaveKind::Snapshot, *snapshot_id, pass.screen().id());
    } else if (const ScreenRow row = pass.screen().row(); !row.parent_id) {
        services_.pool.want_boot_save({row.image, row.template_id, row.shape});
    }
    return lifecycle_.power_up(pass, {pass, OperationKind::Reset, snapshot_id}, [](Status& status) {
        if (!status.row.has_disk) {
            throw not_running(status.row.state);
        }
        return Step::FindSource;
    });
}

void run_reset(Task& task) {
    if (task.step() != Step::Boot) {
        const std::string save = task.start.operation->save_id.value_or(task.id);
        if (!task.host.find_save(save)) {
            throw Error(Code::NotFound,
                        "The files to reset the screen to are missing. Restore them from a backup.");
        }
        task.advance(Step::ReplaceDisk, "replacing the disk");
        task.services.commands.lose(task.screen);
        task.screen.attach(nullptr);
        task.host.power_off_briefly(task.id);
        task.host.create_disk(task.id, save, task.start.row.shape);
        task.commit([](Status& status) {
            status.operation->step = Step::Boot;
            // If this boot fails, a later start must not mistake the snapshot's memory for a paused guest.
            status.row.boot_id.clear();
        });
    }
    boot(task);
}

}  // namespace screenhost::screens
