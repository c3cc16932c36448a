#pragma once

#include <memory>
#include <vector>

#include "common/shape.hpp"
#include "hypervisor/sockets.hpp"

namespace screenhost::hypervisor {

/// A VM with a screen's devices, in which a system installs itself. It has disc drives, a serial port and a
/// VNC display too, and its network card leads nowhere. It ends with this object, or with the process.
class SetupVm {
public:
    /// It boots from `disk`, a qcow2 file that stands alone, or else from the first disc.
    SetupVm(const Shape& shape, Accelerator accelerator, const std::filesystem::path& disk,
            const std::vector<std::filesystem::path>& discs);
    ~SetupVm();

    std::string name() const;
    Sockets sockets() const;
    std::filesystem::path serial_socket() const;
    std::filesystem::path vnc_socket() const;
    bool is_running() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace screenhost::hypervisor
