#include "hypervisor/domain/setup_vm.hpp"

#include <cstdlib>

#include <fcntl.h>

#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "hypervisor/domain/domain_xml.hpp"
#include "hypervisor/folders.hpp"
#include "hypervisor/libvirt.hpp"
#include "hypervisor/xml.hpp"

namespace screenhost::hypervisor {
namespace fs = std::filesystem;
namespace {

const std::string setup_id = "setup";

std::string disc_fd_group(std::size_t index) {
    return "disc" + std::to_string(index);
}

void add_discs(pugi::xml_node domain, const std::vector<fs::path>& discs) {
    add(domain.child("os"), "boot", {{"dev", "cdrom"}});
    for (std::size_t index = 0; index < discs.size(); ++index) {
        const pugi::xml_node drive =
            add(domain.child("devices"), "disk", {{"type", "file"}, {"device", "cdrom"}});
        add(drive, "driver", {{"name", "qemu"}, {"type", "raw"}});
        add(drive, "source", {{"file", fs::canonical(discs[index])}, {"fdgroup", disc_fd_group(index)}});
        add(drive, "target", {{"dev", std::string("sd") + static_cast<char>('b' + index)}, {"bus", "sata"}});
    }
}

// The card stays, so that the system gets its driver and every device has the address that it will have.
void unplug_network(pugi::xml_node domain) {
    pugi::xml_node card = domain.child("devices").child("interface");
    card.attribute("type") = "user";
    card.remove_child("source");
    card.remove_child("target");
    add(card, "link", {{"state", "down"}});
    add(card, "alias", {{"name", "ua-card"}});
    override_device(domain, "card", {{"name", "netdev"}, {"type", "remove"}});
}

std::string setup_xml(const DomainPlan& plan, const std::vector<fs::path>& discs, const fs::path& serial) {
    const pugi::xml_document document = parse_xml(domain_xml(plan));
    const pugi::xml_node domain = document.child("domain");
    const pugi::xml_node devices = domain.child("devices");
    pugi::xml_node disk = devices.child("disk");
    disk.remove_child("iotune");
    // A disk that is not finished is thrown away, so nothing on it need be durable.
    disk.child("driver").append_attribute("cache") = "unsafe";
    // libvirt then makes the variables where it usually does. An image keeps none of them.
    domain.child("os").child("nvram").text() = "";
    add_discs(domain, discs);
    unplug_network(domain);
    add(add(devices, "serial", {{"type", "unix"}}), "source", {{"mode", "bind"}, {"path", serial}});
    add(add(devices, "graphics", {{"type", "vnc"}}), "listen", {{"type", "socket"}});
    return to_text(document);
}

}  // namespace

struct SetupVm::Parts {
    const Instance instance{random_text(8)};
    const ScopeGuard remove_sockets{[this] { fs::remove_all(instance.socket_folder(setup_id)); }};
    const Connection connection = connect_libvirt();
    Domain domain;
};

SetupVm::SetupVm(const Shape& shape, Accelerator accelerator, const fs::path& disk,
                 const std::vector<fs::path>& discs)
    : parts_(std::make_unique<Parts>()) {
    fs::create_directories(runtime_folder);
    make_folder(parts_->instance.socket_folder(setup_id), 0700);
    const DomainPlan plan{.name = name(),
                          .uuid = domain_uuid(name()),
                          .accelerator = accelerator,
                          .shape = shape,
                          .disk = {fs::canonical(disk)},
                          .sockets = sockets(),
                          .network = {.mac = mac_address(name())}};
    const Domain& domain = parts_->domain =
        define_domain(parts_->connection, setup_xml(plan, discs, serial_socket()));
    // It then lasts only while it runs.
    const ScopeGuard undefine([&] {
        checked(virDomainUndefineFlags(domain.get(), VIR_DOMAIN_UNDEFINE_NVRAM), "Cannot let go of the VM");
    });
    hand_over(domain, overlay_fd_group, {open_file(disk, O_RDWR).get()});
    for (std::size_t index = 0; index < discs.size(); ++index) {
        hand_over(domain, disc_fd_group(index), {open_file(discs[index], O_RDONLY).get()});
    }
    checked(virDomainCreateWithFlags(domain.get(), VIR_DOMAIN_START_AUTODESTROY), "Cannot start the VM");
}

SetupVm::~SetupVm() {
    virDomainDestroy(parts_->domain.get());
    remove_logs(name());
}

std::string SetupVm::name() const {
    return parts_->instance.name(setup_id);
}

Sockets SetupVm::sockets() const {
    return parts_->instance.sockets(setup_id);
}

fs::path SetupVm::serial_socket() const {
    return parts_->instance.socket_folder(setup_id) / "serial";
}

fs::path SetupVm::vnc_socket() const {
    const std::unique_ptr<char, decltype(&std::free)> xml(virDomainGetXMLDesc(parts_->domain.get(), 0),
                                                          &std::free);
    if (!xml) {
        throw libvirt_error("Cannot read the VM's description");
    }
    return parse_xml(xml.get()).select_node("//graphics[@type='vnc']/@socket").attribute().value();
}

bool SetupVm::is_running() const {
    return find_domain(parts_->connection, name()) != nullptr;
}

}  // namespace screenhost::hypervisor
