#pragma once

#include "hypervisor/capacity.hpp"
#include "hypervisor/network/subnet.hpp"

namespace screenhost::hypervisor {

/// What the operator lets each screen reach and use. A limit of zero means no limit.
struct Policy {
    /// The most network access that any screen gets, including screens that are already running.
    Egress ceiling = Egress::None;
    /// The private ranges that an allow-list may open.
    std::vector<Subnet> open_private;
    /// The VMs' total memory may be up to this multiple of the host's.
    double memory_overcommit = 1;
    /// The share of each vCPU that a screen may use.
    int cpu_percent = 100;
    /// The disk bandwidth limit, applied to reads and to writes separately.
    int disk_mb_per_s = 500;
    int disk_iops = 20'000;
    /// The network bandwidth limit, applied to each direction separately.
    int network_mbit_per_s = 1000;
    /// How far a disk may grow before guard_disks() can slow its writes.
    std::int64_t disk_room_mb = disk_room_per_vm_mb;
};

}  // namespace screenhost::hypervisor
