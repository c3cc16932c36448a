#include "machine/libvirt_host.hpp"

#include <mutex>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/text.hpp"
#include "hypervisor/accelerator.hpp"
#include "hypervisor/allow_list.hpp"
#include "hypervisor/capacity.hpp"
#include "hypervisor/domains.hpp"
#include "images/catalog.hpp"
#include "machine/virtual_machine.hpp"

namespace screenhost::machine {
namespace {

std::filesystem::path writable_runtime_folder() {
    std::filesystem::path folder = hypervisor::runtime_folder;
    ::mkdir(folder.c_str(), 0755);
    if (::access(folder.c_str(), W_OK | X_OK) != 0) {
        throw Error(Code::Internal,
                    fmt::format("Cannot keep sockets in '{0}'. Run the server as root, or give its user that "
                                "folder: sudo install -d -o USER {0}",
                                folder.string()));
    }
    return folder;
}

GuestEvent to_guest_event(hypervisor::DomainEvent event) {
    using enum hypervisor::DomainEvent;
    switch (event) {
        case Rebooted:
            return GuestEvent::Rebooted;
        case MayHaveRebooted:
            return GuestEvent::MayHaveRebooted;
        case PoweredOff:
            return GuestEvent::PoweredOff;
        case Crashed:
            break;
    }
    return GuestEvent::Crashed;
}

images::Image fitting_image(const images::Catalog& catalog, const std::string& name,
                            const Resources& resources) {
    const std::optional<images::Image> image = catalog.find(name);
    if (!image) {
        std::vector<std::string> names;
        for (const images::Image& other : catalog.list()) {
            names.push_back(other.name);
        }
        throw invalid("image", Problem::Malformed,
                      fmt::format("There is no image named '{}'. {}", clip(name, 80),
                                  names.empty() ? "Build one with 'screenhost image build'."
                                                : fmt::format("Use one of: {}.", fmt::join(names, ", "))));
    }
    const auto needed_gb = static_cast<std::int64_t>((image->virtual_size + (1U << 30) - 1) >> 30);
    if (resources.disk_gb < needed_gb) {
        throw invalid("resources.disk_gb", Problem::OutOfRange,
                      fmt::format("The image '{}' needs a disk of at least {} GB.", name, needed_gb));
    }
    return *image;
}

}  // namespace

struct LibvirtHost::Parts {
    explicit Parts(const Options& options)
        : policy(options.policy),
          instance(options.instance),
          accelerator(hypervisor::probe_accelerator(writable_runtime_folder())),
          catalog(options.images),
          disks(options.state / "disks"),
          domains(instance, accelerator, policy, disks,
                  [this](const std::string& id, hypervisor::DomainEvent event) {
                      const std::scoped_lock lock(listener_mutex);
                      if (listener) {
                          listener(id, to_guest_event(event));
                      }
                  }) {}

    std::mutex listener_mutex;
    Listener listener;
    hypervisor::Policy policy;
    hypervisor::Instance instance;
    Accelerator accelerator;
    images::Catalog catalog;
    hypervisor::Disks disks;
    hypervisor::Domains domains;
};

LibvirtHost::LibvirtHost(const Options& options) : parts_(std::make_unique<Parts>(options)) {}

LibvirtHost::~LibvirtHost() = default;

HostStatus LibvirtHost::status() {
    return {read_file("/proc/sys/kernel/random/boot_id"), parts_->accelerator,
            hypervisor::measure_memory(parts_->instance).available_mb, parts_->disks.free_mb()};
}

std::string LibvirtHost::check_allowed(const std::string& entry) {
    return hypervisor::normal_entry(entry, parts_->policy);
}

void LibvirtHost::listen(Listener listener) {
    const std::scoped_lock lock(parts_->listener_mutex);
    parts_->listener = std::move(listener);
}

void LibvirtHost::check_image(const std::string& image, const Resources& resources) {
    fitting_image(parts_->catalog, image, resources);
}

void LibvirtHost::admit(const Resources& wanted, const std::vector<Resources>& admitted) {
    hypervisor::require_capacity(wanted, admitted, parts_->accelerator,
                                 hypervisor::measure_memory(parts_->instance), parts_->disks.free_mb());
}

void LibvirtHost::create_disk(const std::string& id, const std::string& image, const Resources& resources) {
    parts_->disks.create(id, fitting_image(parts_->catalog, image, resources).disk, resources.disk_gb);
}

void LibvirtHost::remove_disk(const std::string& id) {
    parts_->disks.remove(id);
    parts_->domains.remove_log(id);
}

std::vector<std::string> LibvirtHost::disks() {
    return parts_->disks.ids();
}

void LibvirtHost::power_on(const std::string& id, const Shape& shape) {
    parts_->domains.start(id, shape);
}

void LibvirtHost::power_off(const std::string& id) {
    parts_->domains.stop(id);
}

std::vector<std::string> LibvirtHost::powered() {
    return parts_->domains.running();
}

std::shared_ptr<Machine> LibvirtHost::connect(const std::string& id) {
    return std::make_shared<VirtualMachine>(parts_->instance.sockets(id));
}

}  // namespace screenhost::machine
