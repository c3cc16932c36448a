#include "hypervisor/desktop_devices.hpp"

#include "hypervisor/xml.hpp"

namespace screenhost::hypervisor {

void add_desktop_devices(pugi::xml_node domain, Size desktop) {
    // With VMware's port, the guest's driver would take over the PS/2 mouse.
    add(domain.child("features"), "vmport", {{"state", "off"}});

    const pugi::xml_node devices = domain.child("devices");
    const pugi::xml_node model =
        add(add(devices, "video"), "model", {{"type", "virtio"}, {"heads", "1"}, {"primary", "yes"}});
    add(model, "resolution", {{"x", std::to_string(desktop.width)}, {"y", std::to_string(desktop.height)}});
    // For the live view. It listens nowhere: a connection is handed to QEMU through its monitor.
    add(devices, "graphics", {{"type", "dbus"}, {"p2p", "yes"}});

    // The PS/2 keyboard and mouse are part of the machine, and serve until the guest has drivers.
    add(devices, "input", {{"type", "keyboard"}, {"bus", "virtio"}});
    add(devices, "input", {{"type", "tablet"}, {"bus", "virtio"}});
}

}  // namespace screenhost::hypervisor
