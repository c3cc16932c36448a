#include "backup/pinned_disks.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/mman.h>

#include "backup/new_folder.hpp"
#include "common/budget.hpp"

namespace screenhost::backup {
namespace fs = std::filesystem;

PinnedDisks::PinnedDisks(const fs::path& state, store::Store& live, store::Store& copy)
    : disks_(state), copy_(copy), instance_mark_(copy.read_setting(store::setting::instance)) {
    for (store::ScreenRow& row : copy.screens_with_disks()) {
        try {
            pin_screen(row);
        } catch (const Error& error) {
            const std::optional<store::ScreenRow> now = live.screens.find(row.id);
            if (now && now->has_disk && now->state != store::State::Deleting && !now->deleted_at) {
                throw Error(error.code(),
                            fmt::format("Cannot back up {} ({}). {}", row.id, row.name, error.what()));
            }
            if (disks_.screens.find(row.id)) {
                throw;
            }
            captures_.erase(row.id);
            contents_.disks.erase(row.id);
            row.state = store::State::Deleted;
            row.has_disk = false;
            row.operation_id.reset();
            row.deleted_at = row.deleted_at.value_or(Clock().now());
            copy.screens.put(std::move(row));
        }
    }
    for (const store::SaveRow& row : copy.all_saves()) {
        if (row.state != store::SaveState::Ready) {
            continue;
        }
        try {
            pin_save(row.id);
        } catch (const Error& error) {
            const std::optional<store::SaveRow> now = live.saves.find(row.id);
            const bool screen_is_gone =
                row.kind == store::SaveKind::Snapshot && !disks_.screens.find(row.screen_id);
            if (now && now->state == store::SaveState::Ready && !screen_is_gone) {
                throw Error(error.code(), fmt::format("Cannot back up {}. {}", row.id, error.what()));
            }
            copy.saves.erase(row.id);
        }
    }
}

void PinnedDisks::pin_screen(const store::ScreenRow& row) {
    // Retry, since a concurrent reset replaces the screen's files and a resume removes its memory file.
    for (const Budget patience(2s);;) {
        try {
            hypervisor::DiskFiles files = disks_.screens.files(row.id);
            if (files.firmware_is_lent()) {
                files.firmware = pin_lent_firmware(row.id);
            }
            contents_.disks[row.id] = pin(files);
            captures_.try_emplace(row.id, hypervisor::Instance(instance_mark_), row.id, files);
            break;
        } catch (const Error&) {
            if (!patience.pause(100ms)) {
                throw;
            }
        }
    }
    pin_save(row.id);
}

std::string PinnedDisks::pin_lent_firmware(const std::string& id) {
    const Fd lock = hypervisor::lock_marks(disks_.screens.files(id).overlay, Budget(1h));
    const std::string domain = hypervisor::Instance(instance_mark_).name(id);
    const hypervisor::Firmware firmware = read_firmware(domain, disks_.screens.files(id)).value();
    Fd copy(::memfd_create("firmware", MFD_CLOEXEC));
    write_all(copy, firmware.file_bytes());
    return shared_.emplace(firmware.file_name(), std::move(copy)).first->first;
}

void PinnedDisks::pin_save(const std::string& id) {
    contents_.saves[id] = pin(disks_.saves.files(id));
}

std::vector<std::string> PinnedDisks::pin(const hypervisor::DiskFiles& files) {
    std::vector<std::string> names;
    for (const fs::path& file : files.shared()) {
        if (!shared_.contains(names.emplace_back(file.filename()))) {
            shared_.emplace(names.back(), open_file(file, O_RDONLY));
        }
    }
    return names;
}

Contents PinnedDisks::copy_to(const fs::path& folder, const std::function<void()>& between_steps) {
    const auto copy_shared = [&](const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            between_steps();
            if (const auto file = shared_.extract(name)) {
                create_directory((folder / shared_path(name)).parent_path());
                copy_sparse(path_of_open(file.mapped()), folder / shared_path(name));
            }
        }
    };
    while (!captures_.empty()) {
        // Release each DiskCapture as soon as it is copied, since a running VM's disk grows while one exists.
        const auto next = captures_.extract(captures_.begin());
        spdlog::info("Copying the disk of {}", next.key());
        std::vector<std::string>& names = contents_.disks.at(next.key());
        const std::string memory = names.back().starts_with(hypervisor::memory_prefix) ? names.back() : "";
        std::erase(names, memory);
        copy_shared(names);
        const fs::path overlay = folder / overlay_path(next.key());
        create_directory(overlay.parent_path());
        const bool with_firmware = names.back().starts_with(hypervisor::firmware_prefix);
        next.mapped().copy(overlay, ".." / shared_path(names.rbegin()[with_firmware ? 1 : 0]));
        if (next.mapped().memory_fits()) {
            copy_shared({names.emplace_back(memory)});
        } else if (store::ScreenRow row = copy_.screens.find(next.key()).value();
                   row.state == store::State::Paused) {
            row.state = store::State::Stopped;
            copy_.screens.put(std::move(row));
        }
    }
    for (const auto& [id, names] : contents_.saves) {
        copy_shared(names);
    }
    return contents_;
}

}  // namespace screenhost::backup
