#pragma once

#include "hypervisor/disk/disk_folders.hpp"

// A machine with the Windows profile has state beside its disk: UEFI's variables, and its TPM's keys and
// memory. At rest, that is one file in the disk's folder. QEMU and swtpm can reach only libvirt's own
// folders, so a VM that starts is lent a copy there, and the file is renamed to say so. libvirt's copy counts
// only while the file has that name.
namespace screenhost::hypervisor {

struct Firmware {
    // Both are empty for a machine that has never run.
    std::string variables;
    std::string tpm;

    /// It is named for its contents.
    std::string file_name() const;
    std::string file_bytes() const;
    void write_into(const std::filesystem::path& folder) const;
};

/// Where libvirt keeps a domain's variables.
std::filesystem::path variables_path(const std::string& domain);

// These need lock_marks() for the disk, and take the name of the screen's domain.

/// As it is now, lent or not. Nothing if the machine has none.
std::optional<Firmware> read_firmware(const std::string& domain, const DiskFiles& disk);
/// For a VM that is about to start.
void lend_firmware(const std::string& domain, const DiskFiles& disk);
/// For a VM that has ended. After this, libvirt's copy can go.
void take_back_firmware(const std::string& domain, const DiskFiles& disk);
/// Removes libvirt's copy, for a domain that is not defined.
void drop_lent_firmware(const std::string& domain);

}  // namespace screenhost::hypervisor
