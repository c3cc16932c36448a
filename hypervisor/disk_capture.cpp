#include "hypervisor/disk_capture.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <libvirt/libvirt-qemu.h>
#include <sys/file.h>

#include "common/json.hpp"
#include "common/process.hpp"
#include "common/undo.hpp"
#include "hypervisor/libvirt.hpp"

namespace screenhost::hypervisor {
namespace {

constexpr const char* capture_name = "screenhost-backup";

/// It works for other processes too, and after the file has been deleted.
std::filesystem::path path_of_open(const Fd& file) {
    return fmt::format("/proc/{}/fd/{}", ::getpid(), file.get());
}

/// Through libvirt, since the server has the VM's other monitor. QEMU's refusal is in the reply.
Json ask_qemu(const Domain& domain, const char* command, const Json& arguments) {
    char* reply = nullptr;
    const std::string request = Json::object({{"execute", command}, {"arguments", arguments}}).dump();
    checked(virDomainQemuMonitorCommand(domain.get(), request.c_str(), &reply, 0), "Cannot reach the VM");
    const std::unique_ptr<char, decltype(&std::free)> owned(reply, &std::free);
    return Json::parse(reply);
}

Json snapshot_command(const Domain& domain, const char* command) {
    const Json node =
        ask_qemu(domain, "query-block", Json::object())["return"].at(0)["inserted"]["node-name"];
    return ask_qemu(domain, command, Json::object({{"device", node}, {"name", capture_name}}));
}

Domain find_running(const Connection& connection, const std::string& name) {
    Domain domain = find_domain(connection, name);
    return domain && virDomainIsActive(domain.get()) == 1 ? std::move(domain) : Domain();
}

}  // namespace

DiskCapture::DiskCapture(const Instance& instance, const std::string& id, DiskFiles files)
    : domain_(instance.name(id)),
      files_(std::move(files)),
      overlay_(open_file(files_.overlay, O_RDONLY)),
      base_(open_file(files_.base, O_RDONLY)) {
    // It tells drop_left_capture() that the snapshot is in use. QEMU's own locks are of another kind.
    ::flock(overlay_.get(), LOCK_SH);
    take_snapshot();
}

DiskCapture::~DiskCapture() {
    const Undo drop([this] { drop_snapshot(); });
}

void DiskCapture::take_snapshot() {
    written_at_ = last_write_time(path_of_open(overlay_));
    // Every running VM has one, so disks that are at rest can be copied while libvirt is down.
    if (!exists(std::filesystem::path(runtime_folder) / domain_)) {
        return;
    }
    const Connection connection = connect_libvirt();
    const Domain domain = find_running(connection, domain_);
    try {
        if (domain) {
            // A backup that was killed has left its own.
            snapshot_command(domain, "blockdev-snapshot-delete-internal-sync");
            if (const Json reply = snapshot_command(domain, "blockdev-snapshot-internal-sync");
                reply.has("error")) {
                throw Error(Code::Internal,
                            "QEMU cannot take a snapshot: " + reply["error"]["desc"].as_string());
            }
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
    const Connection connection = connect_libvirt();
    if (const Domain domain = find_running(connection, domain_)) {
        if (const Json reply = snapshot_command(domain, "blockdev-snapshot-delete-internal-sync");
            reply.has("error")) {
            throw Error(Code::Internal,
                        "QEMU cannot drop its snapshot: " + reply["error"]["desc"].as_string());
        }
    }
}

void DiskCapture::copy_base(const std::filesystem::path& to) const {
    copy_file(path_of_open(base_), to);
}

void DiskCapture::copy_overlay(const std::filesystem::path& to, const std::filesystem::path& base) {
    const auto image = [](const std::filesystem::path& file) {
        return Json::object(
            {{"driver", "qcow2"}, {"file", Json::object({{"driver", "file"}, {"filename", file.string()}})}});
    };
    const std::string source =
        "json:" + image(path_of_open(overlay_)).set("backing", image(path_of_open(base_))).dump();
    for (int attempt = 0; attempt < 3; ++attempt) {
        std::vector<std::string> command{"qemu-img", "convert", "-U", "-O", "qcow2",
                                         "-F",       "qcow2",   "-B", base};
        if (has_snapshot_) {
            command.insert(command.end(), {"-l", fmt::format("snapshot.name={}", capture_name)});
        }
        command.insert(command.end(), {source, absolute(to)});
        const ProcessResult result = run_process(command);
        if (!has_snapshot_ && last_write_time(path_of_open(overlay_)) != written_at_) {
            take_snapshot();  // The screen has been started since.
        } else if (result.status == 0) {
            return;
        } else {
            throw Error(Code::Internal, "qemu-img failed: " + result.err);
        }
    }
    throw Error(Code::Internal,
                "Something other than its VM keeps writing to '" + files_.overlay.string() + "'.");
}

void drop_left_capture(const std::filesystem::path& overlay) {
    // Reading the count in the header spares nearly every start a process.
    constexpr off_t snapshot_count_at = 60;
    const Fd file = open_file(overlay, O_RDONLY);
    std::uint32_t snapshots = 0;
    if (::pread(file.get(), &snapshots, sizeof snapshots, snapshot_count_at) > 0 && snapshots != 0 &&
        ::flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
        run_process({"qemu-img", "snapshot", "-d", capture_name, overlay});
    }
}

void attach_base(const std::filesystem::path& overlay, const std::string& base_name) {
    run_checked(
        {"qemu-img", "rebase", "-u", "-f", "qcow2", "-F", "qcow2", "-b", base_name, absolute(overlay)});
}

}  // namespace screenhost::hypervisor
