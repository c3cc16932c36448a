#pragma once

#include "common/shape.hpp"
#include "hypervisor/disk/disks.hpp"
#include "images/catalog.hpp"

namespace screenhost::machine {

/// A boot save holds an image just after its boot, so that new screens need not boot. Boot saves are a cache:
/// each is named for everything that it was made from, and screens hard-link its files, so it can go at any
/// time.
class BootSaves {
public:
    /// Beyond this number, prune() removes the boot saves that have been unused for longest.
    static constexpr std::size_t most = 8;

    BootSaves(hypervisor::Disks& disks, const images::Catalog& catalog, const std::string& processor);

    /// Names the boot save of the image's current build. Returns nothing if there is no such image, or if its
    /// screens have a TPM.
    std::optional<std::string> name_for(const std::string& image, const Shape& shape) const;
    /// Returns the boot save that can replace `save`, if `save` is a bare image and the boot save exists.
    std::optional<std::string> stand_in_for(const std::string& save, const Shape& shape) const;
    /// Removes the boot saves of images that were rebuilt or deleted, and those with an older guest helper.
    void prune() const;

private:
    std::string name_on(const std::string& base, const Shape& shape) const;

    hypervisor::Disks& disks_;
    const images::Catalog& catalog_;
    const std::string prefix_;
};

/// Whether this host has run a guest under KVM. Backups leave boot saves out, so none came from another host.
bool has_kvm_boot_save(const hypervisor::Disks& disks);

}  // namespace screenhost::machine
