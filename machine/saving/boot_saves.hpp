#pragma once

#include "common/shape.hpp"
#include "hypervisor/disk/disks.hpp"
#include "images/catalog.hpp"

namespace screenhost::machine {

/// The saves of images that have just booted. They are a cache: one is named for all that it was made from,
/// and screens that came from it link its files.
class BootSaves {
public:
    /// Beyond this, those go that have been unused for longest.
    static constexpr std::size_t most = 8;

    BootSaves(hypervisor::Disks& disks, const images::Catalog& catalog, const std::string& processor);

    /// For the image as it is built now. Nothing if there is no such image, or its screens have a TPM.
    std::optional<std::string> name_for(const std::string& image, const Shape& shape) const;
    /// The one that can stand in for a save, if that is a bare image.
    std::optional<std::string> stand_in_for(const std::string& save, const Shape& shape) const;
    /// Removes those of images that were rebuilt or deleted, and of earlier helpers.
    void prune() const;

private:
    std::string name_on(const std::string& base, const Shape& shape) const;

    hypervisor::Disks& disks_;
    const images::Catalog& catalog_;
    const std::string prefix_;
};

/// Boot saves are in no backup, so such a save was made on this host.
bool has_kvm_boot_save(const hypervisor::Disks& disks);

}  // namespace screenhost::machine
