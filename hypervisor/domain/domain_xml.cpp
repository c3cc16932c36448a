#include "hypervisor/domain/domain_xml.hpp"

#include <bit>

#include <fmt/format.h>

#include "common/crypto.hpp"
#include "hypervisor/capacity.hpp"
#include "hypervisor/disk/memory_file.hpp"
#include "hypervisor/xml.hpp"

namespace screenhost::hypervisor {
namespace {

/// The version is pinned, so that a newer QEMU shows guests the same hardware.
constexpr const char* machine_type = "pc-q35-7.2";

void add_qemu_option(pugi::xml_node domain, const char* option, const std::string& value) {
    for (const char* argument : {option, value.c_str()}) {
        add(domain.child("qemu:commandline"), "qemu:arg", {{"value", argument}});
    }
}

void add_processor(pugi::xml_node domain, const DomainPlan& plan) {
    const std::string count = std::to_string(plan.shape.resources.vcpu);
    add_text(domain, "vcpu", count);
    const pugi::xml_node features = add(domain, "features");
    add(features, "acpi");
    add(features, "apic");

    pugi::xml_node cpu;
    if (plan.accelerator == Accelerator::Kvm) {
        cpu = add(domain, "cpu", {{"mode", "host-passthrough"}, {"check", "none"}});
        // Nested virtualization is a large part of the host's kernel that a desktop has no need of.
        for (const char* feature : {"vmx", "svm"}) {
            add(cpu, "feature", {{"policy", "disable"}, {"name", feature}});
        }
    } else {
        // Westmere has SSE4.2 and AES but no AVX, whose wide vectors are slow to emulate.
        cpu = add(domain, "cpu", {{"mode", "custom"}, {"match", "exact"}, {"check", "none"}});
        add_text(cpu, "model", "Westmere", {{"fallback", "forbid"}});
        // Model 54 is an Atom that never speculates. On other Intel models Linux guards against Meltdown,
        // which flushes the emulator's TLB at each system call and makes the call 20 times slower. On AMD's
        // models Linux distrusts the TSC, and reading the clock is 15 times slower.
        add_qemu_option(domain, "-global", "x86_64-cpu.model=54");
        add_text(add(features, "tcg"), "tb-cache", std::to_string(translation_cache_mb), {{"unit", "MiB"}});
    }
    // With this capability, libvirt asks QEMU about each processor feature, which is half of a VM's start.
    add(add(domain, "qemu:capabilities"), "qemu:del", {{"capability", "cpu-unavailable-features"}});
    add(cpu, "topology", {{"sockets", "1"}, {"cores", count}, {"threads", "1"}});
}

// libvirt's own RAM stays unused, as nothing in its XML maps a given file. Every VM has the same name for its
// RAM, since a migration stream identifies RAM by name.
void add_ram(pugi::xml_node domain, const DomainPlan& plan) {
    const int size_mb = plan.shape.resources.memory_mb;
    add_text(domain, "memory", std::to_string(size_mb), {{"unit", "MiB"}});
    const std::string backend =
        plan.ram == Ram::Shared
            ? fmt::format("memory-backend-file,share=off,mem-path=/proc/self/fd/{}", shared_ram_number)
            : "memory-backend-ram";
    add_qemu_option(domain, "-object", fmt::format("{},id={},size={}M", backend, ram_name, size_mb));
    add_qemu_option(domain, "-machine", fmt::format("memory-backend={}", ram_name));
    if (plan.ram != Ram::Empty) {
        add_qemu_option(domain, "-incoming", "defer");
    }
}

void add_clock(pugi::xml_node domain, Accelerator accelerator) {
    const pugi::xml_node clock = add(domain, "clock", {{"offset", "utc"}});
    if (accelerator == Accelerator::Kvm) {
        add(clock, "timer", {{"name", "rtc"}, {"tickpolicy", "catchup"}});
        add(clock, "timer", {{"name", "pit"}, {"tickpolicy", "delay"}});
        add(clock, "timer", {{"name", "hpet"}, {"present", "no"}});
    }
}

void add_power_rules(pugi::xml_node domain) {
    add_text(domain, "on_poweroff", "destroy");
    add_text(domain, "on_reboot", "restart");
    add_text(domain, "on_crash", "destroy");
    const pugi::xml_node power = add(domain, "pm");
    add(power, "suspend-to-mem", {{"enabled", "no"}});
    add(power, "suspend-to-disk", {{"enabled", "no"}});
}

// QEMU is handed the files open, so its user needs no access to the files or to any folder above them. The
// paths are only for the AppArmor rules. A write that the host's disk refuses pauses the VM, and is repeated
// when the VM resumes.
void add_disk(pugi::xml_node devices, const DiskFiles& files, const Policy& policy, Profile profile) {
    const pugi::xml_node disk = add(devices, "disk", {{"type", "file"}, {"device", "disk"}});
    add(disk, "driver",
        {{"name", "qemu"}, {"type", "qcow2"}, {"discard", "unmap"}, {"error_policy", "enospace"}});
    add(disk, "source", {{"file", files.overlay}, {"fdgroup", overlay_fd_group}});
    pugi::xml_node below = disk;
    for (std::size_t index = files.layers.size(); index-- > 0;) {
        below = add(below, "backingStore", {{"type", "file"}});
        add(below, "format", {{"type", "qcow2"}});
        add(below, "source", {{"file", files.layers[index]}, {"fdgroup", layer_fd_group(index)}});
    }
    add(below, "backingStore");
    const bool virtio = profile == Profile::Linux;
    add(disk, "target", {{"dev", virtio ? "vda" : "sda"}, {"bus", virtio ? "virtio" : "sata"}});
    const pugi::xml_node limits = add(disk, "iotune");
    for (const char* limit : {"read_bytes_sec", "write_bytes_sec"}) {
        add_text(limits, limit, std::to_string(std::int64_t{policy.disk_mb_per_s} << 20));
    }
    add_text(limits, "total_iops_sec", std::to_string(policy.disk_iops));
}

// Both profiles use virtio, since an e1000e refuses saved memory that has another MAC address.
void add_interface(pugi::xml_node devices, const NetworkPlan& network) {
    const pugi::xml_node interface = add(devices, "interface", {{"type", "network"}});
    add(interface, "mac", {{"address", network.mac}});
    add(interface, "source", {{"network", network.name}});
    add(interface, "target", {{"dev", network.tap}});
    add(interface, "model", {{"type", "virtio"}});
    add(interface, "rom", {{"enabled", "no"}});
}

void add_channel(pugi::xml_node devices, const std::string& name, const std::filesystem::path& socket) {
    const pugi::xml_node channel = add(devices, "channel", {{"type", "unix"}});
    const pugi::xml_node source = add(channel, "source", {{"mode", "bind"}, {"path", socket}});
    // If libvirt does not relabel the socket, it takes the group of its folder, which is the server's group.
    add(source, "seclabel", {{"model", "dac"}, {"relabel", "no"}});
    add(channel, "target", {{"type", "virtio"}, {"name", "org.screenhost." + name + ".0"}});
    add(channel, "alias", {{"name", "ua-" + name}});
}

// libvirt makes a channel's socket and lists it in the VM's AppArmor rules, but does neither for a socket
// named only on QEMU's command line. So all four sockets are declared as channels, and two are then
// overridden.
void add_sockets(pugi::xml_node domain, const Sockets& sockets) {
    const pugi::xml_node devices = domain.child("devices");
    add_channel(devices, "agent", sockets.agent);
    add_channel(devices, "helper", sockets.helper);
    add_channel(devices, "desktop", sockets.desktop);
    add_channel(devices, "monitor", sockets.qmp);

    add(domain, "qemu:override");
    // If libvirt saw qemu-ga's name in the channel, it would take the socket for itself.
    override_device(domain, "agent",
                    {{"name", "name"}, {"type", "string"}, {"value", "org.qemu.guest_agent.0"}});
    // The guest's port is left leading nowhere, and the socket goes to a monitor.
    override_device(domain, "monitor", {{"name", "chardev"}, {"type", "remove"}});
    add_qemu_option(domain, "-mon", "chardev=charua-monitor,mode=control");
}

void add_display(pugi::xml_node devices, Size desktop, Profile profile) {
    const bool virtio = profile == Profile::Linux;
    pugi::xml_node model = add(add(devices, "video"), "model",
                               {{"type", virtio ? "virtio" : "vga"}, {"heads", "1"}, {"primary", "yes"}});
    if (!virtio) {
        // The firmware takes the resolution from the monitor's EDID, and Windows keeps the firmware's.
        const auto picture_kib = static_cast<unsigned>(desktop.width * desktop.height / 256 + 1);
        model.append_attribute("vram") = std::max(16U << 10, std::bit_ceil(picture_kib));
    }
    add(model, "resolution", {{"x", std::to_string(desktop.width)}, {"y", std::to_string(desktop.height)}});
    // This display feeds the live view. It listens nowhere: QEMU is handed a connection through its monitor.
    add(devices, "graphics", {{"type", "dbus"}, {"p2p", "yes"}});
}

// The PS/2 keyboard and mouse are part of the machine, and serve until the guest has drivers. Windows keeps
// the PS/2 keyboard: a USB keyboard takes only 60 characters a second, and Windows' virtio driver loses a key
// that goes down and up in one report.
void add_input_devices(pugi::xml_node domain, Profile profile) {
    const bool virtio = profile == Profile::Linux;
    // With VMware's port, the guest's driver would take over the PS/2 mouse.
    add(domain.child("features"), "vmport", {{"state", "off"}});
    if (virtio) {
        add(domain.child("devices"), "input", {{"type", "keyboard"}, {"bus", "virtio"}});
    }
    add(domain.child("devices"), "input", {{"type", "tablet"}, {"bus", virtio ? "virtio" : "usb"}});
}

// These are the Hyper-V enlightenments that any KVM has and that a migration carries. `frequencies` and
// `reenlightenment` serve only Hyper-V inside the guest. `synic`, `tlbflush` and `ipi` need `vpindex`, and
// `stimer` needs `synic` and the clock.
void add_enlightenments(pugi::xml_node domain) {
    const pugi::xml_node hyperv = add(domain.child("features"), "hyperv", {{"mode", "custom"}});
    for (const char* name :
         {"relaxed", "vapic", "vpindex", "runtime", "synic", "stimer", "tlbflush", "ipi"}) {
        add(hyperv, name, {{"state", "on"}});
    }
    add(hyperv, "spinlocks", {{"state", "on"}, {"retries", "8191"}});
    add(domain.child("clock"), "timer", {{"name", "hypervclock"}, {"present", "yes"}});
}

/// Adds UEFI, a TPM and Hyper-V's interfaces to a `<domain>` that is otherwise whole.
void add_windows_platform(pugi::xml_node domain, const DomainPlan& plan) {
    const pugi::xml_node os = domain.child("os");
    add_text(os, "loader", uefi_code, {{"readonly", "yes"}, {"secure", "yes"}, {"type", "pflash"}});
    add_text(os, "nvram", variables_path(plan.name), {{"template", uefi_variables}});
    // With this feature, only code in system management mode can write UEFI's variables.
    add(domain.child("features"), "smm", {{"state", "on"}});
    add(add(domain.child("devices"), "tpm", {{"model", "tpm-crb"}}), "backend",
        {{"type", "emulator"}, {"version", "2.0"}});
    domain.child("clock").attribute("offset") = "localtime";
    if (plan.accelerator == Accelerator::Kvm) {
        add_enlightenments(domain);
    }
}

}  // namespace

std::string domain_uuid(const std::string& name) {
    const std::string hash = sha256_hex(name);
    return fmt::format("{}-{}-4{}-8{}-{}", hash.substr(0, 8), hash.substr(8, 4), hash.substr(12, 3),
                       hash.substr(15, 3), hash.substr(18, 12));
}

std::string domain_xml(const DomainPlan& plan) {
    pugi::xml_document document;
    const pugi::xml_node domain = add(document, "domain",
                                      {{"type", plan.accelerator == Accelerator::Kvm ? "kvm" : "qemu"},
                                       {"xmlns:qemu", "http://libvirt.org/schemas/domain/qemu/1.0"}});
    add_text(domain, "name", plan.name);
    add_text(domain, "uuid", plan.uuid);
    // This id is new at each start, which tells the guest's kernel that it may be a copy and must reseed.
    add(domain, "genid");
    const pugi::xml_node os = add(domain, "os");
    add_text(os, "type", "hvm", {{"arch", "x86_64"}, {"machine", machine_type}});
    add(os, "boot", {{"dev", "hd"}});
    add(domain, "qemu:commandline");
    add_ram(domain, plan);
    add_processor(domain, plan);
    add_clock(domain, plan.accelerator);
    add_power_rules(domain);

    const bool windows = plan.shape.platform.profile == Profile::Windows;
    const pugi::xml_node devices = add(domain, "devices");
    add_disk(devices, plan.disk, plan.policy, plan.shape.platform.profile);
    add_interface(devices, plan.network);
    add_text(add(devices, "rng", {{"model", "virtio"}}), "backend", "/dev/urandom", {{"model", "random"}});
    add(devices, "panic", {{"model", "isa"}});
    add(devices, "controller", {{"type", "usb"}, {"model", windows ? "qemu-xhci" : "none"}});
    add(devices, "memballoon", {{"model", "none"}});
    add_sockets(domain, plan.sockets);
    add_display(devices, plan.shape.desktop, plan.shape.platform.profile);
    add_input_devices(domain, plan.shape.platform.profile);
    if (windows) {
        add_windows_platform(domain, plan);
    }
    return to_text(document);
}

}  // namespace screenhost::hypervisor
