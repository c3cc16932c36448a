#pragma once

#include <string>

#include "common/shape.hpp"
#include "hypervisor/disks.hpp"
#include "hypervisor/network_xml.hpp"
#include "hypervisor/policy.hpp"
#include "hypervisor/sockets.hpp"

namespace screenhost::hypervisor {

/// The names under which the disk's open files are handed to libvirt.
inline constexpr const char* overlay_fd_group = "overlay";
inline constexpr const char* base_fd_group = "base";

struct DomainPlan {
    std::string name;
    std::string uuid;
    Accelerator accelerator = Accelerator::Emulation;
    Shape shape;
    DiskFiles disk;
    Sockets sockets;
    NetworkPlan network;
    Policy policy;
};

/// The UUID that the guest sees as its machine's, the same at each start.
std::string domain_uuid(const std::string& name);

std::string domain_xml(const DomainPlan& plan);

}  // namespace screenhost::hypervisor
