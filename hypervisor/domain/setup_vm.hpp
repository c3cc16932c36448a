#pragma once

#include <vector>

#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "common/shape.hpp"
#include "hypervisor/instance.hpp"
#include "hypervisor/libvirt.hpp"

namespace screenhost::hypervisor {

/// A VM with a screen's devices, in which an operating system installs itself. The VM also has disc drives, a
/// serial port and a VNC display, and its network card leads nowhere. The VM ends with this object, or with
/// the process.
class SetupVm {
public:
    /// The VM boots from `disk`, a qcow2 file with no backing file, or else from the first disc.
    SetupVm(const Shape& shape, Accelerator accelerator, const std::filesystem::path& disk,
            const std::vector<std::filesystem::path>& discs);
    ~SetupVm();

    std::string name() const { return instance_.name(id_); }
    Sockets sockets() const { return instance_.sockets(id_); }
    std::filesystem::path serial_socket() const { return instance_.socket_folder(id_) / "serial"; }
    std::filesystem::path vnc_socket() const;
    bool is_running() const { return find_domain(connection_, name()) != nullptr; }

private:
    const std::string id_ = "setup";
    const Instance instance_{random_text(8)};
    const ScopeGuard remove_sockets_{[this] { std::filesystem::remove_all(instance_.socket_folder(id_)); }};
    const Connection connection_ = connect_libvirt();
    Domain domain_;
};

}  // namespace screenhost::hypervisor
