#include "hypervisor/disk/disk_capture.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <libvirt/libvirt-qemu.h>
#include <sys/file.h>

#include "common/chores.hpp"
#include "common/json.hpp"
#include "hypervisor/disk/layers.hpp"
#include "hypervisor/libvirt.hpp"
#include "qmp/disk_mark.hpp"

namespace screenhost::hypervisor {
namespace {

/// Returns a function that sends QMP commands through libvirt. The server occupies the VM's own QMP socket.
qmp::Execute through_libvirt(const Domain& domain) {
    return [&domain](const char* command, const Json& arguments) {
        char* text = nullptr;
        const std::string request = Json::object({{"execute", command}, {"arguments", arguments}}).dump();
        checked(virDomainQemuMonitorCommand(domain.get(), request.c_str(), &text, 0), "Cannot reach the VM");
        const Json reply = Json::parse(take_text(text));
        if (reply.has("error")) {
            throw Error(Code::Internal,
                        fmt::format("QEMU refused {}: {}", command, reply["error"]["desc"].as_string()));
        }
        return reply["return"];
    };
}

/// Returns the domain, or null if it cannot write to its disk: it is off, or a migration released the disk.
Domain find_running(const Connection& connection, const std::string& name) {
    Domain domain = find_domain(connection, name);
    if (!domain || virDomainIsActive(domain.get()) != 1) {
        return {};
    }
    try {
        const Json status = through_libvirt(domain)("query-status", Json::object())["status"];
        return status.as_string().ends_with("migrate") ? Domain() : std::move(domain);
    } catch (const Error&) {
        return virDomainIsActive(domain.get()) == 1 ? throw : Domain();
    }
}

}  // namespace

DiskCapture::DiskCapture(const Instance& instance, const std::string& id, DiskFiles files)
    : domain_(instance.name(id)), files_(std::move(files)), overlay_(open_file(files_.overlay, O_RDONLY)) {
    for (const std::filesystem::path& layer : files_.layers) {
        layers_.push_back(open_file(layer, O_RDONLY));
    }
    // This flock tells drop_left_marks() to keep our snapshot. It does not conflict with QEMU's fcntl locks.
    ::flock(overlay_.get(), LOCK_SH);
    take_snapshot();
}

DiskCapture::~DiskCapture() {
    best_effort("remove the backup's snapshot from a disk", [this] { drop_snapshot(); });
}

void DiskCapture::take_snapshot() {
    const Fd lock = lock_marks(files_.overlay, Budget(1h));
    written_at_ = last_write_time(path_of_open(overlay_));
    // Saved memory is deleted before the guest runs. If it still exists, the VM is off and needs no snapshot.
    memory_fits_ = memory_fits_ && exists(files_.memory);
    if (memory_fits_) {
        return;
    }
    // If the screen was reset, the VM has a new disk. Nothing writes to ours, so it needs no snapshot.
    if (std::error_code gone; !equivalent(files_.overlay, path_of_open(overlay_), gone)) {
        return;
    }
    // A VM with no socket folder is off. Checking this first lets us copy its disk while libvirt is down.
    if (!exists(std::filesystem::path(runtime_folder) / domain_)) {
        return;
    }
    const Connection connection = connect_libvirt();
    const Domain domain = find_running(connection, domain_);
    try {
        if (domain) {
            // A backup that was killed may have left its snapshot behind.
            qmp::remove_disk_mark(through_libvirt(domain), backup_mark);
            qmp::add_disk_mark(through_libvirt(domain), backup_mark);
            has_snapshot_ = true;
        }
    } catch (const Error&) {
        if (find_running(connection, domain_)) {
            throw;
        }
    }
}

void DiskCapture::drop_snapshot() const {
    if (!has_snapshot_) {
        return;
    }
    const Fd lock = lock_marks(files_.overlay, Budget(1h));
    const Connection connection = connect_libvirt();
    // If the VM is off, its next start removes the snapshot.
    if (const Domain domain = find_running(connection, domain_)) {
        qmp::remove_disk_mark(through_libvirt(domain), backup_mark);
    }
}

void DiskCapture::copy(const std::filesystem::path& to, const std::filesystem::path& backing) {
    std::vector<std::filesystem::path> layers(layers_.size());
    std::ranges::transform(layers_, layers.begin(), path_of_open);
    const auto started_since = [this] {
        return !has_snapshot_ && last_write_time(path_of_open(overlay_)) != written_at_;
    };
    for (int attempt = 0; attempt < 3; ++attempt) {
        try {
            copy_overlay(path_of_open(overlay_), layers, has_snapshot_ ? backup_mark : nullptr, to, backing);
        } catch (const Error&) {
            if (!started_since()) {
                throw;
            }
        }
        if (!started_since()) {
            return;
        }
        take_snapshot();
    }
    throw Error(Code::Internal,
                "Something other than its VM keeps writing to '" + files_.overlay.string() + "'.");
}

}  // namespace screenhost::hypervisor
