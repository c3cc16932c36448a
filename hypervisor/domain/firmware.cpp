#include "hypervisor/domain/firmware.hpp"

#include "common/crypto.hpp"
#include "common/json.hpp"
#include "common/system/fd.hpp"
#include "common/text.hpp"
#include "hypervisor/domain/domain_xml.hpp"
#include "hypervisor/libvirt_folder.hpp"

namespace screenhost::hypervisor {
namespace fs = std::filesystem;
namespace {

constexpr const char* tpm_file_name = "tpm2-00.permall";

/// libvirt chooses this one, and removes it when the domain is undefined.
fs::path libvirt_state_folder(const std::string& domain) {
    return fs::path("/var/lib/libvirt/swtpm") / domain_uuid(domain);
}

struct LentFirmware {
    explicit LentFirmware(const std::string& domain)
        : variables_name(variables_path(domain).filename()),
          variables(domain + "-variables", variables_path(domain).parent_path()),
          tpm(domain + "-tpm", libvirt_state_folder(domain) / "tpm2") {}

    const std::string variables_name;
    const LibvirtFolder variables;
    const LibvirtFolder tpm;
};

}  // namespace

std::string Firmware::file_bytes() const {
    return Json::object({{"variables", to_base64(variables)}, {"tpm", to_base64(tpm)}}).canonical();
}

std::string Firmware::file_name() const {
    return std::string(firmware_prefix) + sha256_hex(file_bytes()).substr(0, 32);
}

void Firmware::write_into(const fs::path& folder) const {
    replace_file(folder / file_name(), file_bytes());
}

// A storage pool takes a whole folder, so each domain's variables need one of their own.
fs::path variables_path(const std::string& domain) {
    return libvirt_state_folder(domain) / "uefi" / "variables.fd";
}

std::optional<Firmware> read_firmware(const std::string& domain, const DiskFiles& disk) {
    if (disk.firmware.empty()) {
        return std::nullopt;
    }
    if (disk.firmware_is_lent()) {
        const LentFirmware lent(domain);
        // The state folder may have moved to another host, which leaves what was lent.
        if (Firmware now{lent.variables.read(lent.variables_name), lent.tpm.read(tpm_file_name)};
            !now.variables.empty() && !now.tpm.empty()) {
            return now;
        }
    }
    const Json kept = Json::parse(read_file(disk.firmware));
    return Firmware{from_base64(kept["variables"].as_string()), from_base64(kept["tpm"].as_string())};
}

void lend_firmware(const std::string& domain, const DiskFiles& disk) {
    const std::optional<Firmware> firmware = read_firmware(domain, disk);
    if (!firmware) {
        return;
    }
    const LentFirmware lent(domain);
    for (const auto& [folder, name, bytes] :
         {std::tuple(&lent.variables, lent.variables_name, firmware->variables),
          {&lent.tpm, tpm_file_name, firmware->tpm}}) {
        // What is still lent may be the only copy.
        if (folder->read(name) != bytes) {
            folder->replace(name, bytes);
        }
    }
    fs::rename(disk.firmware, disk.firmware.parent_path() / lent_firmware_name);
    flush_to_disk(disk.firmware.parent_path());
}

void take_back_firmware(const std::string& domain, const DiskFiles& disk) {
    if (!disk.firmware_is_lent()) {
        return;
    }
    // Two renames, so that the folder has exactly one such file whenever the server is killed.
    const Firmware firmware = read_firmware(domain, disk).value();
    replace_file(disk.firmware, firmware.file_bytes());
    fs::rename(disk.firmware, disk.firmware.parent_path() / firmware.file_name());
    flush_to_disk(disk.firmware.parent_path());
}

void drop_lent_firmware(const std::string& domain) {
    const LentFirmware lent(domain);
    lent.variables.replace(lent.variables_name, "");
    lent.tpm.replace(tpm_file_name, "");
}

}  // namespace screenhost::hypervisor
