#pragma once

#include "common/fd.hpp"
#include "hypervisor/disks.hpp"
#include "hypervisor/instance.hpp"

namespace screenhost::hypervisor {

/// A screen's disk as it is at one instant, for a process other than the server to copy at its own pace.
/// The VM runs on, and may be stopped or deleted meanwhile.
///
/// For a running VM, the instant is a snapshot inside the disk's file. Unlike a block job, that needs no
/// file which QEMU's confinement would have to allow, and a copy that fails cannot fail the guest's writes.
class DiskCapture {
public:
    /// One at a time for each disk.
    DiskCapture(const Instance& instance, const std::string& id, DiskFiles files);
    DiskCapture(const DiskCapture&) = delete;
    ~DiskCapture();

    std::string base_name() const { return files_.base.filename(); }
    void copy_base(const std::filesystem::path& to) const;
    /// `base` is a copy of the base, relative to the folder of `to`.
    void copy_overlay(const std::filesystem::path& to, const std::filesystem::path& base);

private:
    /// Does nothing to a VM that is off.
    void take_snapshot();
    void drop_snapshot() const;

    const std::string domain_;
    const DiskFiles files_;
    const Fd overlay_;
    const Fd base_;
    bool has_snapshot_ = false;
    std::filesystem::file_time_type written_at_;
};

/// For a VM that is about to start: drops the snapshot of a capture that was killed, or outlived its VM.
void drop_left_capture(const std::filesystem::path& overlay);

/// Points a copy of an overlay at the base with this name in its own folder.
void attach_base(const std::filesystem::path& overlay, const std::string& base_name);

}  // namespace screenhost::hypervisor
