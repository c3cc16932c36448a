#pragma once

#include "hypervisor/disk/disk_folders.hpp"

// A machine with the Windows profile has state beside its disk: UEFI's variables, and its TPM's keys and
// memory. At rest, this firmware is one file in the disk's folder. QEMU and swtpm can reach only libvirt's
// own folders, so the firmware is copied there when the VM starts, and our file is renamed to say so.
// libvirt's copy counts only while our file has that name (DiskFiles::firmware_is_lent()).
namespace screenhost::hypervisor {

/// The package ovmf has these files: firmware with Secure Boot, and variables that hold Microsoft's keys.
inline constexpr const char* uefi_code = "/usr/share/OVMF/OVMF_CODE_4M.ms.fd";
inline constexpr const char* uefi_variables = "/usr/share/OVMF/OVMF_VARS_4M.ms.fd";

struct Firmware {
    // Both strings are empty for a machine that has never run.
    std::string variables;
    std::string tpm;

    /// The name holds a hash of the contents.
    std::string file_name() const;
    std::string file_bytes() const;
    void write_into(const std::filesystem::path& folder) const;
};

/// Returns the path at which libvirt keeps a domain's UEFI variables.
std::filesystem::path variables_path(const std::string& domain);

// Callers of the functions below hold lock_marks() for the disk. `domain` names the screen's domain.

/// Returns the current firmware, from our file or from libvirt's copy, or nothing if the machine has none.
std::optional<Firmware> read_firmware(const std::string& domain, const DiskFiles& disk);
/// Call this before the VM starts.
void copy_firmware_to_libvirt(const std::string& domain, const DiskFiles& disk);
/// Call this after the VM has ended. libvirt's copy can then be removed.
void copy_firmware_from_libvirt(const std::string& domain, const DiskFiles& disk);
/// Removes libvirt's copy. The domain must not be defined.
void remove_libvirt_firmware(const std::string& domain);

}  // namespace screenhost::hypervisor
