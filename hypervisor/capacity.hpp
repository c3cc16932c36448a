#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

#include "common/shape.hpp"
#include "hypervisor/instance.hpp"

namespace screenhost::hypervisor {

/// The most translated code that an emulated VM keeps. When the cache fills, QEMU translates it all anew.
inline constexpr int translation_cache_mb = 768;
/// Disks are sparse, and few ever fill, so a VM is promised only room to work in.
inline constexpr std::int64_t disk_room_per_vm_mb = 1024;

/// The host's memory. A VM takes memory only as its guest touches it, so free memory alone says little.
struct HostMemory {
    std::int64_t available_mb = 0;
    /// The memory that this server's VMs hold now.
    std::int64_t held_mb = 0;
    /// The memory that the VMs of other servers and tools may still take.
    std::int64_t promised_elsewhere_mb = 0;
    /// How much each shared RAM of this server's VMs may still grow, by tag, as guests touch its holes.
    std::map<std::string, std::int64_t> shared_growth_mb;
};

/// Reads /proc, since libvirt would make the caller wait for any VM that is starting.
HostMemory measure_memory(const Instance& instance, const std::filesystem::path& proc = "/proc");

/// Throws NO_CAPACITY unless `wanted` fits beside the VMs in `admitted`, which run or are starting, at their
/// full size. The host's memory counts `overcommit` times.
void require_capacity(const Resources& wanted, const std::vector<Resources>& admitted,
                      Accelerator accelerator, const HostMemory& memory, std::int64_t free_disk_mb,
                      double overcommit = 1);

/// Throws NO_CAPACITY unless a save of this size leaves running VMs the room that they were promised.
void require_room_to_save(std::int64_t most_mb, std::int64_t running_vms, std::int64_t free_disk_mb);

}  // namespace screenhost::hypervisor
