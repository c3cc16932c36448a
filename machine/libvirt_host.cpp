#include "machine/libvirt_host.hpp"

#include <cstring>
#include <mutex>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/text.hpp"
#include "hypervisor/capacity.hpp"
#include "hypervisor/domain/accelerator.hpp"
#include "hypervisor/domain/domains.hpp"
#include "hypervisor/domain/kept_accelerator.hpp"
#include "hypervisor/network/allow_list.hpp"
#include "images/catalog.hpp"
#include "machine/saving/boot_saves.hpp"
#include "machine/saving/saved_memory.hpp"
#include "machine/virtual_machine.hpp"

namespace screenhost::machine {
namespace {

/// A screen that is reset again and again is off only for moments.
constexpr Seconds keep_shared_ram_for{60};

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

/// The disk can fill under any of a save's steps, and some of those are other programs.
void explaining_a_full_disk(const std::function<void()>& saving) {
    try {
        saving();
    } catch (const std::exception& error) {
        if (std::string_view(error.what()).find(std::strerror(ENOSPC)) == std::string_view::npos) {
            throw;
        }
        throw Error(Code::NoCapacity,
                    "The host's disk filled up while the screen was being saved. Free some space.");
    }
}

images::Image named_image(const images::Catalog& catalog, const std::string& name) {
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
    return *image;
}

int gigabytes_of(const images::Image& image) {
    return static_cast<int>((image.virtual_size + (1U << 30) - 1) >> 30);
}

images::Image fitting_image(const images::Catalog& catalog, const std::string& name,
                            const Resources& resources) {
    images::Image image = named_image(catalog, name);
    if (const int needed_gb = gigabytes_of(image); resources.disk_gb < needed_gb) {
        throw invalid("resources.disk_gb", Problem::OutOfRange,
                      fmt::format("The image '{}' needs a disk of at least {} GB.", name, needed_gb));
    }
    return image;
}

}  // namespace

struct LibvirtHost::Parts {
    explicit Parts(const Options& options)
        : policy(options.policy),
          instance(options.instance),
          catalog(options.images),
          disks(options.state),
          kept(options.state, hypervisor::probe_accelerator(writable_runtime_folder()),
               has_kvm_boot_save(disks)),
          accelerator(kept.accelerator()),
          domains(instance, accelerator, policy, disks,
                  [this](const std::string& id, hypervisor::DomainEvent event) {
                      const std::scoped_lock lock(listener_mutex);
                      if (listener) {
                          listener(id, to_guest_event(event));
                      }
                  }) {
        disks.screens.remove_drafts();
        disks.saves.remove_drafts();
    }

    std::mutex listener_mutex;
    Listener listener;
    hypervisor::Policy policy;
    hypervisor::Instance instance;
    images::Catalog catalog;
    hypervisor::Disks disks;
    hypervisor::KeptAccelerator kept;
    Accelerator accelerator;
    hypervisor::Domains domains;
    SavedMemory saved_memory{instance, accelerator, disks, domains};
    BootSaves boot_saves{disks, catalog, saved_memory.processor()};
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

std::vector<std::string> LibvirtHost::image_names() {
    std::vector<std::string> names;
    for (const auto& image : parts_->catalog.list()) {
        names.push_back(image.name);
    }
    return names;
}

Shape LibvirtHost::shape_for(const std::string& image) {
    const images::Image found = named_image(parts_->catalog, image);
    Shape shape{.resources = found.platform.os == Os::Windows ? windows_resources : Resources(),
                .platform = found.platform};
    shape.resources.disk_gb = std::max(shape.resources.disk_gb, gigabytes_of(found));
    return shape;
}

void LibvirtHost::check_image(const std::string& image, const Resources& resources) {
    fitting_image(parts_->catalog, image, resources);
}

void LibvirtHost::require_accelerator() {
    parts_->kept.require();
}

void LibvirtHost::admit(const Resources& wanted, const std::vector<Resources>& admitted) {
    require_accelerator();
    const auto require_room = [&] {
        hypervisor::require_capacity(wanted, admitted, parts_->accelerator,
                                     hypervisor::measure_memory(parts_->instance), parts_->disks.free_mb(),
                                     parts_->policy.memory_overcommit);
    };
    try {
        require_room();
    } catch (const Error&) {
        parts_->saved_memory.trim(0s);
        require_room();
    }
}

void LibvirtHost::save_image(const std::string& save, const std::string& image, const Resources& resources) {
    const images::Image found = fitting_image(parts_->catalog, image, resources);
    parts_->disks.save_image(save, found.disk, found.platform.profile);
}

void LibvirtHost::copy_save(const std::string& from, const std::string& save) {
    parts_->disks.copy_save(from, save);
}

void LibvirtHost::copy_saved_disk(const std::string& from, const std::string& save) {
    parts_->disks.copy_save(from, save, hypervisor::WithMemory::No);
}

void LibvirtHost::save_disk(const std::string& id, const std::string& save, const Budget& budget) {
    explaining_a_full_disk([&] { parts_->saved_memory.save_disk(id, save, budget); });
}

void LibvirtHost::save_screen(const std::string& id, const std::string& save, const Shape& shape,
                              const Budget& budget) {
    explaining_a_full_disk([&] { parts_->saved_memory.save(id, save, shape, budget); });
}

std::optional<SaveFacts> LibvirtHost::find_save(const std::string& save) {
    const std::optional<hypervisor::DiskFiles> files = parts_->disks.saves.find(save);
    if (!files) {
        return std::nullopt;
    }
    SaveFacts facts{.with_memory = !files->memory.empty()};
    for (const std::filesystem::path& file : files->shared()) {
        facts.bytes += file != files->layers.front() ? static_cast<std::int64_t>(stored_bytes(file)) : 0;
    }
    return facts;
}

void LibvirtHost::remove_save(const std::string& save) {
    parts_->disks.remove_save(save);
}

std::optional<std::string> LibvirtHost::boot_save(const std::string& image, const Shape& shape) {
    return parts_->boot_saves.name_for(image, shape);
}

void LibvirtHost::tidy() {
    parts_->saved_memory.trim(keep_shared_ram_for);
    parts_->boot_saves.prune();
}

void LibvirtHost::create_disk(const std::string& id, const std::string& save, const Shape& shape) {
    parts_->disks.create(id, parts_->boot_saves.stand_in_for(save, shape).value_or(save),
                         shape.resources.disk_gb);
}

void LibvirtHost::remove_disk(const std::string& id) {
    parts_->domains.forget(id);
    parts_->disks.screens.remove(id);
}

std::vector<std::string> LibvirtHost::disks() {
    return parts_->disks.screens.ids();
}

void LibvirtHost::pause(const std::string& id, const Shape& shape, const Budget& budget) {
    explaining_a_full_disk([&] { parts_->saved_memory.pause(id, shape, budget); });
}

bool LibvirtHost::has_memory(const std::string& id) {
    const std::optional<hypervisor::DiskFiles> files = parts_->disks.screens.find(id);
    return files && !files->memory.empty();
}

void LibvirtHost::drop_memory(const std::string& id) {
    parts_->disks.drop_memory(id);
}

std::optional<Start> LibvirtHost::power_on(const std::string& id, const Shape& shape, Reuse reuse,
                                           const Budget& budget) {
    require_accelerator();
    return parts_->saved_memory.power_on(id, shape, reuse, budget);
}

void LibvirtHost::resume(const std::string& id, const Shape& shape, const Budget& budget) {
    parts_->saved_memory.resume(id, shape, budget);
}

void LibvirtHost::boot_temporary(const std::string& id, const Shape& shape) {
    parts_->disks.drop_memory(id);
    parts_->domains.start_temporary(id, shape);
}

std::int64_t LibvirtHost::disk_traffic(const std::string& id) {
    return parts_->domains.disk_traffic(id);
}

void LibvirtHost::let_run(const std::string& id, const Budget& budget) {
    parts_->saved_memory.let_run(id, budget);
}

void LibvirtHost::power_off(const std::string& id) {
    parts_->domains.stop(id);
}

void LibvirtHost::power_off_briefly(const std::string& id) {
    parts_->domains.stop_to_restart(id);
}

std::vector<std::string> LibvirtHost::powered() {
    return parts_->domains.running();
}

std::shared_ptr<Machine> LibvirtHost::connect(const std::string& id, Platform platform) {
    return std::make_shared<VirtualMachine>(
        parts_->instance.sockets(id), parts_->saved_memory.monitor_of(id),
        Identity{id, hypervisor::mac_address(id), parts_->instance.address(id)}, platform);
}

}  // namespace screenhost::machine
