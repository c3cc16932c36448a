#pragma once

#include <chrono>
#include <filesystem>

#include "common/shape.hpp"

namespace screenhost::hypervisor {

/// Returns KVM if a guest really runs under KVM, and otherwise emulation. The answer is kept in
/// `cache_folder` until the host reboots or QEMU changes. SCREENHOST_ACCELERATOR=kvm|emulation overrides the
/// probe.
Accelerator probe_accelerator(const std::filesystem::path& cache_folder);

/// Names the processor that guests see. Memory that was saved on one processor cannot run on another.
std::string processor_name(Accelerator accelerator);

/// Returns one of the host's kernels that this user can read, or an empty path.
std::filesystem::path stock_kernel();

/// Whether a Linux kernel gets as far as looking for its root file system. The limit is on processor time, so
/// that a busy host gives the same answer as an idle host. Throws if QEMU exits by itself before then.
bool kernel_boots(const std::filesystem::path& kernel, Accelerator accelerator, std::chrono::seconds limit);

/// Throws unless the host offers KVM to this user. It does not try to run a guest.
void require_kvm();

/// The accelerator that a server uses. A server that has had KVM keeps to it when the probe fails, unless the
/// operator asks for emulation: no saved memory would load, and every screen would be many times slower.
class ServerAccelerator {
public:
    /// `has_had_kvm` stands in for the record that the state folder of an older version lacks.
    ServerAccelerator(const std::filesystem::path& state, Accelerator probed, bool has_had_kvm);

    Accelerator get() const { return accelerator_; }
    /// Throws SCREEN_UNAVAILABLE while the server keeps to KVM and the host does not offer KVM.
    void require() const;

private:
    Accelerator accelerator_;
    bool against_the_probe_ = false;
};

}  // namespace screenhost::hypervisor
