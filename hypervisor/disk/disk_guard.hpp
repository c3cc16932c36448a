#pragma once

#include <thread>

#include "hypervisor/disk/disks.hpp"
#include "hypervisor/instance.hpp"
#include "hypervisor/policy.hpp"

namespace screenhost::hypervisor {

/// Starts a thread that keeps one guest from filling the host's disk, which would pause every VM that writes.
/// Once only the room promised to running VMs is free, the thread slows the writes of a VM that has used up
/// its own room and keeps growing. That guest can still delete files, and gets its speed back once there is
/// room. The arguments must outlive the thread.
std::jthread guard_disks(const Instance& instance, const Policy& policy, const Disks& disks);

}  // namespace screenhost::hypervisor
