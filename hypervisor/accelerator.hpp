#pragma once

#include <filesystem>

#include "common/shape.hpp"

namespace screenhost::hypervisor {

/// KVM if a guest really runs under it, else emulation. The answer is kept in `cache_folder` until
/// the host reboots or QEMU changes. SCREENHOST_ACCELERATOR=kvm|emulation overrides it.
Accelerator probe_accelerator(const std::filesystem::path& cache_folder);

}  // namespace screenhost::hypervisor
