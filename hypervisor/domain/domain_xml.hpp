#pragma once

#include <string>

#include "common/shape.hpp"
#include "hypervisor/disk/disks.hpp"
#include "hypervisor/network/network_xml.hpp"
#include "hypervisor/policy.hpp"
#include "hypervisor/sockets.hpp"

namespace screenhost::hypervisor {

/// The names under which the disk's open files are handed to libvirt.
inline constexpr const char* overlay_fd_group = "overlay";
std::string layer_fd_group(std::size_t index);

/// libvirt hands QEMU open files only for disks, and QEMU opens RAM only by a path. So shared RAM goes along
/// with the top layer, and is opened through /proc. QEMU gives the files that it is handed its lowest free
/// descriptors: 3 for the overlay, 4 for that layer. These many copies leave a margin on both sides of the
/// number. With any other file there, QEMU does not start.
inline constexpr int shared_ram_descriptors = 7;
inline constexpr int shared_ram_number = 5 + shared_ram_descriptors / 2;

enum class Ram {
    /// The guest boots.
    Empty,
    /// The VM waits for a migration stream with all of its RAM.
    Incoming,
    /// It maps saved RAM copy-on-write, and waits for the rest.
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

/// The UUID that the guest sees as its machine's, the same at each start.
std::string domain_uuid(const std::string& name);

std::string domain_xml(const DomainPlan& plan);

}  // namespace screenhost::hypervisor
