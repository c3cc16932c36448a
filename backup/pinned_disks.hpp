#pragma once

#include "backup/manifest.hpp"
#include "hypervisor/disk/disk_capture.hpp"
#include "store/store.hpp"

namespace screenhost::backup {

/// Holds open the files of every disk, snapshot and template in the backup's copy of the database, so that
/// the server can go on changing and deleting them during the backup.
class PinnedDisks {
public:
    /// Construct this right after copying the database, so that the disks agree with the copy and with each
    /// other. Screens and saves that the server has deleted since are deleted in the copy too.
    PinnedDisks(const std::filesystem::path& state, store::Store& live, store::Store& copy);

    /// Copies the disks and saves into the backup. `between_steps` may throw.
    Contents copy_to(const std::filesystem::path& folder, const std::function<void()>& between_steps);

private:
    void pin_screen(const store::ScreenRow& row);
    /// Copies a running VM's firmware variables from libvirt into memory. Returns their name in `shared_`.
    std::string pin_lent_firmware(const std::string& id);
    void pin_save(const std::string& id);
    std::vector<std::string> pin(const hypervisor::DiskFiles& files);

    const hypervisor::Disks disks_;
    store::Store& copy_;
    /// The id that marks this server's VMs. Empty if no server has ever run, in which case there are none.
    const std::string instance_mark_;
    Contents contents_;
    std::map<std::string, hypervisor::DiskCapture> captures_;
    /// The shared files that have yet to be copied, by file name.
    std::map<std::string, Fd> shared_;
};

}  // namespace screenhost::backup
