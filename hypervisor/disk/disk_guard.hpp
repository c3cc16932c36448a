#pragma once

#include <map>
#include <thread>

#include "hypervisor/disk/disks.hpp"
#include "hypervisor/instance.hpp"
#include "hypervisor/policy.hpp"

namespace screenhost::hypervisor {

/// Keeps one guest from filling the host's disk, which would pause every VM that writes. Once only the room
/// promised to running VMs is free, the guard slows the writes of a VM that has used up its own room and
/// keeps growing. That guest can still delete files, and gets its speed back once there is room.
class DiskGuard {
public:
    static constexpr std::int64_t crawl_bytes_per_s = 64 << 10;

    DiskGuard(const Instance& instance, const Policy& policy, const Disks& disks);

private:
    struct Watched {
        std::int64_t bytes = 0;
        bool slowed = false;
    };

    void check_disks();
    void set_slowed(const std::string& id, bool slowed) const;

    const Instance& instance_;
    const Policy& policy_;
    const Disks& disks_;
    std::map<std::string, Watched> watched_;
    std::jthread thread_;
};

}  // namespace screenhost::hypervisor
