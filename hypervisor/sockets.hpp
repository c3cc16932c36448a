#pragma once

#include <filesystem>

namespace screenhost::hypervisor {

/// The Unix sockets on which one VM's QEMU listens. Each takes one client at a time, and each path
/// fits in a sockaddr_un.
struct Sockets {
    std::filesystem::path qmp;
    /// org.qemu.guest_agent.0
    std::filesystem::path agent;
    /// org.screenhost.helper.0
    std::filesystem::path helper;
    /// org.screenhost.desktop.0
    std::filesystem::path desktop;
};

}  // namespace screenhost::hypervisor
