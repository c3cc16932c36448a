#pragma once

#include "hypervisor/instance.hpp"
#include "machine/machine.hpp"
#include "qmp/monitor.hpp"

namespace screenhost::machine {

/// The values that no two screens' guests may share.
struct Identity {
    std::string screen_id;
    std::string mac;
    std::string address;
};

/// Does not block: the connections to the VM are made in the background.
std::shared_ptr<Machine> connect_to_vm(const hypervisor::Sockets& sockets,
                                       std::shared_ptr<qmp::Monitor> monitor, Identity identity,
                                       Platform platform);

}  // namespace screenhost::machine
