#pragma once

#include <string>

#include "common/shape.hpp"
#include "hypervisor/disk/disks.hpp"
#include "hypervisor/instance.hpp"
#include "hypervisor/network/network_xml.hpp"
#include "hypervisor/policy.hpp"

namespace screenhost::hypervisor {

// A disk's open files are handed to libvirt under these names.
inline constexpr const char* overlay_fd_group = "overlay";
inline std::string layer_fd_group(std::size_t index) {
    return "layer" + std::to_string(index);
}

/// libvirt hands QEMU open files only for disks, and QEMU opens RAM only by a path. So shared RAM is handed
/// over with the top layer, and QEMU opens it as /proc/self/fd/NUMBER. QEMU gives such files its lowest free
/// descriptors: 3 for the overlay, 4 for the top layer, and then the RAM. The RAM is handed over several
/// times, to leave a margin on both sides of NUMBER. With any other file at NUMBER, QEMU does not start.
inline constexpr int shared_ram_descriptors = 7;
inline constexpr int shared_ram_number = 5 + shared_ram_descriptors / 2;

enum class Ram {
    /// The guest boots.
    Empty,
    /// The VM waits for a migration stream with all of its RAM.
    Incoming,
    /// The VM maps saved RAM copy-on-write, and waits for the rest of the migration stream.
    Shared,
};

struct DomainPlan {
    std::string name;
    std::string uuid;
    Accelerator accelerator = Accelerator::Emulation;
    Shape shape;
    DiskFiles disk;
    Sockets sockets;
    NetworkPlan network;
    Policy policy;
    Ram ram = Ram::Empty;
};

/// Returns the UUID that the guest sees as its machine's, which is the same at each start.
std::string domain_uuid(const std::string& name);

std::string domain_xml(const DomainPlan& plan);

}  // namespace screenhost::hypervisor
