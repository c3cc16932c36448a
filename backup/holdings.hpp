#pragma once

#include "backup/manifest.hpp"
#include "hypervisor/disk/disk_capture.hpp"
#include "store/store.hpp"

namespace screenhost::backup {

/// The disks and saves that a copy of the database names, held open so that the server can carry on.
class Holdings {
public:
    /// To be made right after the copy, so that all agree with it and with each other. It takes out of the
    /// copy what has been deleted since.
    Holdings(const std::filesystem::path& state, store::Store& live, store::Store& copy);

    /// Copies them into the backup. `between_steps` may throw.
    Contents copy_to(const std::filesystem::path& folder, const std::function<void()>& between_steps);

private:
    void hold_screen(const store::ScreenRow& row);
    /// Returns its name.
    std::string hold_lent_firmware(const hypervisor::Instance& instance, const std::string& id);
    void hold_save(const std::string& id);
    std::vector<std::string> hold(const hypervisor::DiskFiles& files);

    const hypervisor::Disks disks_;
    store::Store& copy_;
    Contents contents_;
    std::map<std::string, hypervisor::DiskCapture> captures_;
    /// By name.
    std::map<std::string, Fd> shared_;
};

}  // namespace screenhost::backup
