#pragma once

#include <thread>

#include "hypervisor/disk/disks.hpp"
#include "hypervisor/instance.hpp"
#include "hypervisor/policy.hpp"

namespace screenhost::hypervisor {

/// Starts a thread that keeps one guest from filling the host's disk, which would pause every VM that writes.
/// When only the space reserved for running VMs is left, it throttles the writes of any VM that has outgrown
/// its reserve and keeps growing. That guest can still delete files, and is unthrottled once there is space.
/// The arguments must outlive the thread.
std::jthread guard_disks(const Instance& instance, const Policy& policy, const Disks& disks);

}  // namespace screenhost::hypervisor
