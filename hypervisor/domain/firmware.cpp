#include "hypervisor/domain/firmware.hpp"

#include <array>

#include "common/crypto.hpp"
#include "common/json.hpp"
#include "common/system/fd.hpp"
#include "common/text.hpp"
#include "hypervisor/domain/domain_xml.hpp"
#include "hypervisor/libvirt.hpp"
#include "hypervisor/xml.hpp"

namespace screenhost::hypervisor {
namespace fs = std::filesystem;
namespace {

constexpr const char* tpm_file_name = "tpm2-00.permall";
/// A cap on reading a UEFI or TPM file, whose contents the guest controls. Real ones take about 0.5 MB.
constexpr std::size_t max_firmware_file_bytes = 4 << 20;

/// Returns libvirt's folder for a domain's TPM state. libvirt removes it when the domain is undefined.
fs::path libvirt_state_folder(const std::string& domain) {
    return fs::path("/var/lib/libvirt/swtpm") / domain_uuid(domain);
}

/// Reads and writes one file in a folder that only libvirt may enter. It goes through a libvirt storage pool,
/// so that the server need not be root.
class LibvirtFile {
public:
    /// Creates the folder if it is missing. Reuses the storage pool if a killed process left one behind.
    LibvirtFile(const std::string& pool_name, const fs::path& file)
        : name_(file.filename()), pool_(virStoragePoolLookupByName(connection_.get(), pool_name.c_str())) {
        const std::string failure = "Cannot open '" + file.parent_path().string() + "' through libvirt";
        if (pool_) {
            checked(virStoragePoolRefresh(pool_.get(), 0), failure);
            return;
        }
        pugi::xml_document document;
        const pugi::xml_node pool = add(document, "pool", {{"type", "dir"}});
        add_text(pool, "name", pool_name);
        add_text(add(pool, "target"), "path", file.parent_path());
        pool_.reset(checked(virStoragePoolCreateXML(connection_.get(), to_text(document).c_str(),
                                                    VIR_STORAGE_POOL_CREATE_WITH_BUILD),
                            failure));
    }
    LibvirtFile(const LibvirtFile&) = delete;
    ~LibvirtFile() { virStoragePoolDestroy(pool_.get()); }

    /// Returns no bytes if the file is missing.
    std::string read() const {
        const std::string failure = "Cannot read '" + name_ + "' through libvirt";
        const Volume volume(virStorageVolLookupByName(pool_.get(), name_.c_str()));
        if (!volume) {
            return virGetLastErrorCode() == VIR_ERR_NO_STORAGE_VOL ? "" : throw libvirt_error(failure);
        }
        const Stream stream(checked(virStreamNew(connection_.get(), 0), failure));
        checked(virStorageVolDownload(volume.get(), stream.get(), 0, max_firmware_file_bytes, 0), failure);
        std::string bytes;
        std::array<char, 1 << 16> piece{};
        while (const int count = checked(virStreamRecv(stream.get(), piece.data(), piece.size()), failure)) {
            bytes.append(piece.data(), count);
        }
        checked(virStreamFinish(stream.get()), failure);
        return bytes;
    }

    /// Replaces the file's contents. If `bytes` is empty, deletes the file instead.
    void replace(std::string_view bytes) const {
        const std::string failure = "Cannot write '" + name_ + "' through libvirt";
        if (const Volume earlier{virStorageVolLookupByName(pool_.get(), name_.c_str())}) {
            checked(virStorageVolDelete(earlier.get(), 0), failure);
        }
        if (bytes.empty()) {
            return;
        }
        pugi::xml_document document;
        const pugi::xml_node description = add(document, "volume");
        add_text(description, "name", name_);
        add_text(description, "capacity", std::to_string(bytes.size()));
        const Volume volume(
            checked(virStorageVolCreateXML(pool_.get(), to_text(document).c_str(), 0), failure));
        const Stream stream(checked(virStreamNew(connection_.get(), 0), failure));
        checked(virStorageVolUpload(volume.get(), stream.get(), 0, bytes.size(), 0), failure);
        while (!bytes.empty()) {
            const std::size_t size = std::min<std::size_t>(bytes.size(), 1 << 17);
            bytes.remove_prefix(checked(virStreamSend(stream.get(), bytes.data(), size), failure));
        }
        checked(virStreamFinish(stream.get()), failure);
    }

private:
    const std::string name_;
    const Connection connection_ = connect_libvirt();
    Pool pool_;
};

struct LibvirtFirmware {
    explicit LibvirtFirmware(const std::string& domain)
        : variables(domain + "-variables", variables_path(domain)),
          tpm(domain + "-tpm", libvirt_state_folder(domain) / "tpm2" / tpm_file_name) {}

    const LibvirtFile variables;
    const LibvirtFile tpm;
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

// Each domain's variables get their own folder, since LibvirtFile opens a whole folder as a storage pool.
fs::path variables_path(const std::string& domain) {
    return libvirt_state_folder(domain) / "uefi" / "variables.fd";
}

std::optional<Firmware> read_firmware(const std::string& domain, const DiskFiles& disk) {
    if (disk.firmware.empty()) {
        return std::nullopt;
    }
    if (disk.firmware_is_lent()) {
        const LibvirtFirmware copy(domain);
        // Fall back to our own file if libvirt has no copy, as when the state folder came from another host.
        if (Firmware now{copy.variables.read(), copy.tpm.read()};
            !now.variables.empty() && !now.tpm.empty()) {
            return now;
        }
    }
    const Json kept = Json::parse(read_file(disk.firmware));
    return Firmware{from_base64(kept["variables"].as_string()), from_base64(kept["tpm"].as_string())};
}

void copy_firmware_to_libvirt(const std::string& domain, const DiskFiles& disk) {
    const std::optional<Firmware> firmware = read_firmware(domain, disk);
    if (!firmware) {
        return;
    }
    const LibvirtFirmware copy(domain);
    // Do not rewrite a file that already matches: it may be the only current copy, which a crash would lose.
    if (copy.variables.read() != firmware->variables) {
        copy.variables.replace(firmware->variables);
    }
    if (copy.tpm.read() != firmware->tpm) {
        copy.tpm.replace(firmware->tpm);
    }
    fs::rename(disk.firmware, disk.firmware.parent_path() / libvirt_has_firmware_name);
    flush_to_disk(disk.firmware.parent_path());
}

void copy_firmware_from_libvirt(const std::string& domain, const DiskFiles& disk) {
    if (!disk.firmware_is_lent()) {
        return;
    }
    // Replace, then rename, so that the folder has exactly one firmware file even if the server is killed.
    const Firmware firmware = read_firmware(domain, disk).value();
    replace_file(disk.firmware, firmware.file_bytes());
    fs::rename(disk.firmware, disk.firmware.parent_path() / firmware.file_name());
    flush_to_disk(disk.firmware.parent_path());
}

void remove_libvirt_firmware(const std::string& domain) {
    const LibvirtFirmware copy(domain);
    copy.variables.replace("");
    copy.tpm.replace("");
}

}  // namespace screenhost::hypervisor
