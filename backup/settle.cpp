#include "backup/settle.hpp"

namespace screenhost::backup {
namespace {

using store::State;

/// Creates the initial save of a screen that had no disk yet, from the template, snapshot or screen that it
/// was being made from. Returns false if the backup lacks that source.
bool give_beginning(const store::ScreenRow& row, const store::Operation& operation, store::Store& store,
                    hypervisor::Disks& disks) {
    using hypervisor::WithMemory;
    if (const std::optional<std::string>& from = operation.save_id) {
        const std::optional<store::SaveRow> save = store.saves.find(*from);
        if (!save || !disks.saves.find(*from)) {
            return false;
        }
        disks.copy_save(*from, row.id, save->has_secrets ? WithMemory::No : WithMemory::Yes);
    } else if (row.parent_id) {
        const std::optional<hypervisor::DiskFiles> parent = disks.screens.find(*row.parent_id);
        if (!parent) {
            return false;
        }
        // The domain name is empty because a restored disk's firmware is in its own file, not with libvirt.
        disks.save_at_rest(*row.parent_id, row.id, hypervisor::read_firmware("", *parent), {},
                           WithMemory::No);
    }
    return true;
}

void settle(store::ScreenRow row, store::Store& store, hypervisor::Disks& disks) {
    std::optional<store::Operation> operation =
        row.operation_id ? store.operations.find(*row.operation_id) : std::nullopt;
    const std::optional<hypervisor::DiskFiles> disk = disks.screens.find(row.id);
    const bool paused = disk && !disk->memory.empty();
    // Skip what the server fixes itself: it finishes deletes, and marks screens with no VM as stopped.
    if (row.state == State::Deleting || (!operation && (row.state != State::Running || !paused))) {
        return;
    }
    const Time now = Clock().now();
    store::Event event{paused ? store::EventKind::ScreenPaused : store::EventKind::ScreenStopped};
    const State before = row.state;
    row.state = paused ? State::Paused : State::Stopped;
    row.state_reason = "stopped_while_server_was_down";
    row.operation_id.reset();
    if (!disk && !give_beginning(row, operation.value(), store, disks)) {
        row.state = State::Deleted;
        row.deleted_at = now;
        event.kind = store::EventKind::ScreenDeleted;
    }
    if (row.state != State::Stopped) {
        row.state_reason.reset();
    }
    if (operation) {
        operation->finish(
            now, Error(Code::ScreenNotRunning,
                       "This server was restored from a backup that was made during the operation."));
        store.operations.put(*operation);
    }
    if (row.state != before) {
        store.history.put(history_row(event, row.id, now));
    }
    store.screens.put(std::move(row));
}

}  // namespace

void settle_screens(store::Store& store, hypervisor::Disks& disks) {
    for (store::ScreenRow& row : store.live_screens()) {
        settle(std::move(row), store, disks);
    }
}

}  // namespace screenhost::backup
