#pragma once

#include <filesystem>

namespace screenhost::hypervisor {

/// The Unix sockets on which one VM's QEMU listens. Each socket takes one client at a time, and each path
/// fits in a sockaddr_un.
struct Sockets {
    std::filesystem::path qmp;
    // These lead to the guest's ports org.qemu.guest_agent.0, org.screenhost.helper.0 and
    // org.screenhost.desktop.0.
    std::filesystem::path agent;
    std::filesystem::path helper;
    std::filesystem::path desktop;
};

}  // namespace screenhost::hypervisor
