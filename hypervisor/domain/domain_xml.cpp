#include "hypervisor/domain/domain_xml.hpp"

#include <fmt/format.h>

#include "common/crypto.hpp"
#include "hypervisor/capacity.hpp"
#include "hypervisor/disk/memory_file.hpp"
#include "hypervisor/domain/desktop_devices.hpp"
#include "hypervisor/domain/windows_profile.hpp"
#include "hypervisor/xml.hpp"

namespace screenhost::hypervisor {
namespace {

/// Pinned, so that a newer QEMU shows guests the same hardware.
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
        // SSE4.2 and AES but no AVX, as wide vectors are slow to emulate.
        cpu = add(domain, "cpu", {{"mode", "custom"}, {"match", "exact"}, {"check", "none"}});
        add_text(cpu, "model", "Westmere", {{"fallback", "forbid"}});
        // The model number of an Atom that never speculates. On other Intel models Linux guards against
        // Meltdown, which flushes the emulator's TLB at each system call and makes it 20 times slower.
        // On AMD's it distrusts the TSC, and reading the clock is 15 times slower.
        add_qemu_option(domain, "-global", "x86_64-cpu.model=54");
        add_text(add(features, "tcg"), "tb-cache", std::to_string(translation_cache_mb), {{"unit", "MiB"}});
    }
    // With this, libvirt asks QEMU about each of the processor's features in turn, which is half of a VM's
    // start.
    add(add(domain, "qemu:capabilities"), "qemu:del", {{"capability", "cpu-unavailable-features"}});
    add(cpu, "topology", {{"sockets", "1"}, {"cores", count}, {"threads", "1"}});
}

// libvirt's own RAM stays unused, as nothing in its XML maps a given file. Every VM has the same name for its
// RAM, since a migration stream goes by that.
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

// QEMU is handed the files open, so its user needs no access to them or to any folder above them.
// The paths are for the AppArmor rules. A write that the host's disk refuses pauses the VM, and is
// repeated when it resumes.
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

// virtio on both profiles: an e1000e refuses saved memory that has another MAC address.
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
    // Left alone, the socket takes the group of its folder, which is the server's.
    add(source, "seclabel", {{"model", "dac"}, {"relabel", "no"}});
    add(channel, "target", {{"type", "virtio"}, {"name", "org.screenhost." + name + ".0"}});
    add(channel, "alias", {{"name", "ua-" + name}});
}

// libvirt makes a channel's socket and lists it in the VM's AppArmor rules, which it does not do for
// one named only on QEMU's command line. So all four are declared as channels, and two are then bent.
void add_sockets(pugi::xml_node domain, const Sockets& sockets) {
    const pugi::xml_node devices = domain.child("devices");
    add_channel(devices, "agent", sockets.agent);
    add_channel(devices, "helper", sockets.helper);
    add_channel(devices, "desktop", sockets.desktop);
    add_channel(devices, "monitor", sockets.qmp);

    add(domain, "qemu:override");
    // If libvirt saw this name, it would take the socket for itself.
    override_device(domain, "agent",
                    {{"name", "name"}, {"type", "string"}, {"value", "org.qemu.guest_agent.0"}});
    // The guest's port is left leading nowhere, and the socket goes to a monitor.
    override_device(domain, "monitor", {{"name", "chardev"}, {"type", "remove"}});
    add_qemu_option(domain, "-mon", "chardev=charua-monitor,mode=control");
}

}  // namespace

std::string layer_fd_group(std::size_t index) {
    return "layer" + std::to_string(index);
}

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
    // New at each start, which tells the guest's kernel that it may be a copy, and must reseed.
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
    add_desktop_devices(domain, plan.shape);
    if (windows) {
        add_windows_platform(domain, plan);
    }
    return to_text(document);
}

}  // namespace screenhost::hypervisor
