#pragma once

#include <chrono>
#include <filesystem>

#include "common/shape.hpp"

namespace screenhost::hypervisor {

/// Returns KVM if a test guest really boots under it, and otherwise emulation. The answer is cached until the
/// host reboots or QEMU changes. SCREENHOST_ACCELERATOR=kvm|emulation overrides the probe.
Accelerator probe_accelerator(const std::filesystem::path& cache_folder);

/// Names the processor that guests see. Memory that was saved on one processor cannot run on another.
std::string processor_name(Accelerator accelerator);

/// Returns one of the host's kernels that this user can read, or an empty path.
std::filesystem::path stock_kernel();

/// Test-boots a Linux kernel, and returns whether it got as far as looking for its root file system. `limit`
/// is CPU time, so that the host's load does not change the answer. Throws if QEMU exits early by itself.
bool kernel_boots(const std::filesystem::path& kernel, Accelerator accelerator, std::chrono::seconds limit);

/// Throws unless the host offers KVM to this user. It does not try to run a guest.
void require_kvm();

/// The accelerator that a server uses. Once it has used KVM, it stays on KVM even if the probe fails, unless
/// the operator asks for emulation: no saved memory would load, and screens would be many times slower.
class ServerAccelerator {
public:
    /// `has_had_kvm` says that KVM was used before. Older versions did not record this in the state folder.
    ServerAccelerator(const std::filesystem::path& state, Accelerator probed, bool has_had_kvm);

    Accelerator get() const { return accelerator_; }
    /// Throws SCREEN_UNAVAILABLE if the server stayed on KVM despite the probe, and KVM is still missing.
    void require() const;

private:
    Accelerator accelerator_;
    bool against_the_probe_ = false;
};

}  // namespace screenhost::hypervisor
