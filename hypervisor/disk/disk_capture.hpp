#pragma once

#include "hypervisor/disk/disks.hpp"
#include "hypervisor/instance.hpp"

namespace screenhost::hypervisor {

/// A point-in-time view of a screen's disk, which another process (a backup) can copy at its own pace. The VM
/// keeps running, and may be stopped or deleted meanwhile.
///
/// For a running VM, the view is an internal qcow2 snapshot. Unlike a block job, this needs no extra file
/// that QEMU's confinement would have to allow, and a failed copy cannot fail the guest's writes.
class DiskCapture {
public:
    /// A disk can have only one capture at a time.
    DiskCapture(const Instance& instance, const std::string& id, DiskFiles files);
    DiskCapture(const DiskCapture&) = delete;
    ~DiskCapture();

    /// Copies the overlay to `to`. `backing` is the path of the top layer's copy, relative to `to`'s folder.
    void copy(const std::filesystem::path& to, const std::filesystem::path& backing);
    /// Whether the screen's saved memory still matches the disk that copy() wrote.
    bool memory_fits() const { return memory_fits_; }

private:
    /// Takes the qcow2 snapshot, unless the VM is off.
    void take_snapshot();
    void drop_snapshot() const;

    const std::string domain_;
    const DiskFiles files_;
    const Fd overlay_;
    std::vector<Fd> layers_;
    bool has_snapshot_ = false;
    bool memory_fits_ = true;
    std::filesystem::file_time_type written_at_;
};

}  // namespace screenhost::hypervisor
