#pragma once

#include <map>

#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/shape.hpp"
#include "hypervisor/disk/disks.hpp"
#include "hypervisor/domain/accelerator.hpp"
#include "images/catalog.hpp"
#include "machine/guest/helper_supervisor.hpp"

namespace screenhost::machine {

/// A boot save is an image's disk and memory just after booting, so that new screens need not boot. Boot
/// saves are a cache. Each is named by a hash of everything that it was made from, and can be deleted at any
/// time, because screens hard-link its files.
class BootSaves {
public:
    static constexpr std::string_view boot_prefix = "boot_";
    /// The most boot saves to keep. prune() removes the least recently used ones beyond this number.
    static constexpr std::size_t most = 8;

    BootSaves(hypervisor::Disks& disks, const images::Catalog& catalog, const std::string& processor)
        : disks_(disks),
          catalog_(catalog),
          prefix_(fmt::format("{}{}_", boot_prefix,
                              sha256_hex(processor + helper_version(Os::Linux)).substr(0, 8))) {}

    /// Names the boot save of the image's current build. Returns nothing if there is no such image, or if its
    /// screens have a TPM.
    std::optional<std::string> name_for(const std::string& image, const Shape& shape) const {
        const std::optional<images::Image> found = catalog_.find(image);
        // Windows screens have a TPM. If they started from one saved state, they would share its secrets.
        return found && found->platform.profile == Profile::Linux
                   ? std::optional(name_on(hypervisor::base_name(found->disk), shape))
                   : std::nullopt;
    }

    /// If `save` is an unmodified image that has a boot save, returns the boot save's name and marks it used.
    std::optional<std::string> stand_in_for(const std::string& save, const Shape& shape) const {
        const hypervisor::DiskFiles files = disks_.saves.files(save);
        std::string name = name_on(files.layers.front().filename(), shape);
        if (files.layers.size() > 1 || !disks_.saves.find(name)) {
            return std::nullopt;
        }
        std::error_code just_pruned;
        last_write_time(disks_.saves.folder_of(name), std::filesystem::file_time_type::clock::now(),
                        just_pruned);
        return name;
    }

    /// Removes the boot saves of images that were rebuilt or deleted, and those with an older guest helper.
    void prune() const {
        std::set<std::filesystem::path> bases;
        for (const images::Image& image : catalog_.list()) {
            bases.insert(hypervisor::base_name(image.disk));
        }
        std::multimap<std::filesystem::file_time_type, std::string> by_last_use;
        for (const std::string& name : disks_.saves.ids()) {
            if (const auto files = name.starts_with(boot_prefix) ? disks_.saves.find(name) : std::nullopt) {
                if (name.starts_with(prefix_) && bases.contains(files->layers.front().filename())) {
                    by_last_use.emplace(last_write_time(disks_.saves.folder_of(name)), name);
                } else {
                    disks_.remove_save(name);
                }
            }
        }
        while (by_last_use.size() > most) {
            disks_.remove_save(by_last_use.extract(by_last_use.begin()).mapped());
        }
    }

private:
    std::string name_on(const std::string& base, const Shape& shape) const {
        const auto [vcpu, memory_mb, disk_gb] = shape.resources;
        return prefix_ + sha256_hex(fmt::format("{} {} {} {} {}x{}", base, vcpu, memory_mb, disk_gb,
                                                shape.desktop.width, shape.desktop.height))
                             .substr(0, 16);
    }

    hypervisor::Disks& disks_;
    const images::Catalog& catalog_;
    const std::string prefix_;
};

/// Whether this host has ever run a guest under KVM, judging by its boot saves. They cannot have come from
/// another host, since backups leave them out.
inline bool has_kvm_boot_save(const hypervisor::Disks& disks) {
    const std::string emulated = hypervisor::processor_name(Accelerator::Emulation);
    return std::ranges::any_of(disks.saves.ids(), [&](const std::string& name) {
        const auto files = name.starts_with(BootSaves::boot_prefix) ? disks.saves.find(name) : std::nullopt;
        return files && !files->memory.empty() && !hypervisor::saved_on(files->memory, emulated);
    });
}

}  // namespace screenhost::machine
