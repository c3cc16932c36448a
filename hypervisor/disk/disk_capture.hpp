#pragma once

#include "hypervisor/disk/disks.hpp"
#include "hypervisor/instance.hpp"

namespace screenhost::hypervisor {

/// A screen's disk as it is at one instant, which a process other than the server can copy at its own pace.
/// The VM runs on, and may be stopped or deleted meanwhile.
///
/// For a running VM, the instant is a snapshot inside the disk's file. Unlike a block job, a snapshot needs
/// no file that QEMU's confinement would have to allow, and a failed copy cannot fail the guest's writes.
class DiskCapture {
public:
    /// A disk can have only one capture at a time.
    DiskCapture(const Instance& instance, const std::string& id, DiskFiles files);
    DiskCapture(const DiskCapture&) = delete;
    ~DiskCapture();

    /// `backing` is the path of a copy of the top layer, relative to the folder of `to`.
    void copy(const std::filesystem::path& to, const std::filesystem::path& backing);
    /// Whether the saved memory beside the disk still belongs with the disk as copy() has written it.
    bool memory_fits() const { return memory_fits_; }

private:
    /// Does nothing to a VM that is off.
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
