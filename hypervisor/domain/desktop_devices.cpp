#include "hypervisor/domain/desktop_devices.hpp"

#include <bit>

#include "hypervisor/xml.hpp"

namespace screenhost::hypervisor {

void add_desktop_devices(pugi::xml_node domain, const Shape& shape) {
    const Size desktop = shape.desktop;
    const bool virtio = shape.platform.profile == Profile::Linux;
    // With VMware's port, the guest's driver would take over the PS/2 mouse.
    add(domain.child("features"), "vmport", {{"state", "off"}});

    const pugi::xml_node devices = domain.child("devices");
    pugi::xml_node model = add(add(devices, "video"), "model",
                               {{"type", virtio ? "virtio" : "vga"}, {"heads", "1"}, {"primary", "yes"}});
    if (!virtio) {
        // The firmware takes the resolution from the monitor's EDID, and Windows keeps the firmware's.
        const auto picture_kib = static_cast<unsigned>(desktop.width * desktop.height / 256 + 1);
        model.append_attribute("vram") = std::max(16U << 10, std::bit_ceil(picture_kib));
    }
    add(model, "resolution", {{"x", std::to_string(desktop.width)}, {"y", std::to_string(desktop.height)}});
    // For the live view. It listens nowhere: a connection is handed to QEMU through its monitor.
    add(devices, "graphics", {{"type", "dbus"}, {"p2p", "yes"}});

    // The PS/2 keyboard and mouse are part of the machine, and serve until the guest has drivers.
    // Windows keeps that keyboard: a USB one takes 60 characters a second, and its virtio driver loses a key
    // that goes down and up in one report.
    if (virtio) {
        add(devices, "input", {{"type", "keyboard"}, {"bus", "virtio"}});
    }
    add(devices, "input", {{"type", "tablet"}, {"bus", virtio ? "virtio" : "usb"}});
}

}  // namespace screenhost::hypervisor
