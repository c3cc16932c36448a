#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "common/shape.hpp"

namespace screenhost::hypervisor {

/// KVM if a guest really runs under it, else emulation. The answer is kept in `cache_folder` until
/// the host reboots or QEMU changes. SCREENHOST_ACCELERATOR=kvm|emulation overrides it.
Accelerator probe_accelerator(const std::filesystem::path& cache_folder);

/// What SCREENHOST_ACCELERATOR asks for, if anything.
std::optional<Accelerator> chosen_accelerator();

/// A word for the processor that guests see. Memory that was saved on one cannot run on another.
std::string processor_name(Accelerator accelerator);

/// One of the host's kernels that this user can read, or an empty path.
std::filesystem::path stock_kernel();

/// Whether a Linux kernel gets as far as looking for its root. The limit is on processor time, so
/// that a busy host gives the same answer as an idle one. Throws if QEMU ends by itself before that.
bool kernel_boots(const std::filesystem::path& kernel, Accelerator accelerator, std::chrono::seconds limit);

/// Whether this user can have KVM on this host. It does not try a guest.
bool kvm_is_offered();
/// Throws unless that is so.
void require_kvm();

}  // namespace screenhost::hypervisor
