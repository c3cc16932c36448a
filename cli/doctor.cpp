#include <functional>
#include <iostream>
#include <memory>

#include <boost/algorithm/string/trim.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "common/system/process.hpp"
#include "common/system/socket.hpp"
#include "hypervisor/capacity.hpp"
#include "hypervisor/domain/accelerator.hpp"
#include "hypervisor/domain/firmware.hpp"
#include "images/apt_sources.hpp"
#include "images/catalog.hpp"

namespace screenhost::cli {
namespace {

struct HostFolders {
    std::filesystem::path state;
    std::filesystem::path images;
};

struct HostCheck {
    std::string subject;
    /// Whether a failure of this check keeps every screen from starting.
    bool vital;
    /// Runs the check. Returns a description of what it found, or throws if there is a problem.
    std::function<std::string()> look;
    /// How to fix a failure. Empty if the error message already says how.
    std::string fix;
};

void insist(bool holds, const std::string& problem) {
    if (!holds) {
        throw std::runtime_error(problem);
    }
}

HostCheck program_check(const std::string& program, const std::string& package, bool vital) {
    return {program, vital,
            [program] {
                const ProcessResult found = run_process({"/bin/sh", "-c", "command -v \"$0\"", program});
                insist(found.status == 0, "It is not on the PATH.");
                return found.out.substr(0, found.out.find('\n'));
            },
            "apt-get install " + package};
}

std::string ask_libvirt(const std::string& question) {
    return run_checked({"timeout", "60", "virsh", "--connect", "qemu:///system", question});
}

std::string look_at_libvirt() {
    const std::string versions = ask_libvirt("version --daemon");
    const std::string daemon = boost::trim_copy(versions.substr(versions.rfind(':') + 1));
    insist(std::stoi(daemon) >= 9, "Version " + daemon + " is older than 9.0.");
    ask_libvirt("domcapabilities --virttype qemu --arch x86_64 --machine q35");
    return "version " + daemon + ", with QEMU";
}

/// Returns the folder, or its nearest parent that exists. The server creates missing folders itself.
std::filesystem::path nearest_existing(const std::filesystem::path& folder) {
    std::filesystem::path path = std::filesystem::absolute(folder);
    while (!std::filesystem::exists(path)) {
        path = path.parent_path();
    }
    return path;
}

std::string look_at_folder(const std::filesystem::path& folder) {
    const std::filesystem::path path = nearest_existing(folder);
    insist(std::filesystem::is_directory(path) && ::access(path.c_str(), W_OK) == 0,
           path.string() + " is not a folder that this user can write to.");
    return folder.string();
}

Accelerator host_accelerator() {
    return hypervisor::probe_accelerator(hypervisor::runtime_folder);
}

std::string look_at_room(const std::filesystem::path& state) {
    const auto memory = hypervisor::measure_memory(hypervisor::Instance("00000000"));
    const auto disk_mb =
        static_cast<std::int64_t>(std::filesystem::space(nearest_existing(state)).available >> 20);
    hypervisor::require_capacity(Resources{}, {}, host_accelerator(), memory, disk_mb);
    return fmt::format("{} MiB of memory and {} MiB of disk are free", memory.available_mb, disk_mb);
}

std::vector<HostCheck> host_checks(const HostFolders& folders) {
    return {
        {"user", false,
         [] {
             insist(::geteuid() == 0, "This is not root, so the checks below may fail.");
             return "root";
         },
         "Run this, and the server, with sudo, or as the kind of user that docs/hosts.md describes."},
        program_check("qemu-system-x86_64", "qemu-system-x86", true),
        program_check("qemu-img", "qemu-utils", true),
        program_check("dnsmasq", "dnsmasq-base", true),
        program_check("ip", "iproute2", true),
        program_check("iptables", "iptables", true),
        {"libvirt", true, look_at_libvirt,
         "apt-get install libvirt-daemon-system libvirt-clients, then `systemctl start libvirtd` (without "
         "systemd: `libvirtd -d`)"},
        {"virtlogd", true,
         [] {
             insist(static_cast<bool>(unix_socket(::connect, "/run/libvirt/virtlogd-sock")),
                    "It does not answer this user.");
             return "answers";
         },
         "`systemctl start virtlogd.socket` (without systemd: `virtlogd -d`)"},
        {"firewall", true,
         [] {
             run_checked({"nft", "list", "tables"});
             return "nftables works";
         },
         "apt-get install nftables. A container must be privileged."},
        {"taps", true,
         [] {
             open_file("/dev/net/tun", O_RDWR);
             return "/dev/net/tun opens";
         },
         "modprobe tun. A container needs the device /dev/net/tun."},
        {"socket folder", true, [] { return look_at_folder(hypervisor::runtime_folder); },
         "Run as root, with /run writable."},
        {"state folder", true, [&] { return look_at_folder(folders.state); }, "Choose another with --state."},
        {"room", true, [&] { return look_at_room(folders.state); }, ""},
        {"default image", images::Catalog(folders.images).list().empty(),
         [&] {
             const auto image = images::Catalog(folders.images).find(images::default_image);
             insist(image.has_value(), "It is not in " + folders.images.string() + ".");
             return image->disk.string();
         },
         "screenhost image build --images " + folders.images.string()},
        {"KVM", false,
         [] {
             insist(host_accelerator() == Accelerator::Kvm, "Screens are emulated, which works but is slow.");
             return "in use";
         },
         "Turn on VT-x or AMD-V in the firmware, or nested virtualization if this host is a VM."},
        // Only Windows screens need the next two.
        program_check("swtpm_setup", "swtpm swtpm-tools", false),
        {"UEFI firmware", false,
         [] {
             insist(std::filesystem::exists(hypervisor::uefi_code), "Windows screens need it.");
             return hypervisor::uefi_code;
         },
         "apt-get install ovmf"},
        // Only making images needs the remaining checks.
        program_check("7zz", "7zip", false),
        program_check("xorrisofs", "xorriso", false),
        program_check("mmdebstrap", "mmdebstrap", false),
        {"Debian mirror", false,
         [] {
             images::host_apt_setup();
             return "known to apt";
         },
         ""},
        {"host kernel", false,
         [] {
             const std::filesystem::path kernel = hypervisor::stock_kernel();
             insist(!kernel.empty(), "libguestfs needs a readable kernel in /boot to make images.");
             return kernel.string();
         },
         "apt-get install linux-image-amd64"},
    };
}

void run_doctor(const HostFolders& folders) {
    bool ready = true;
    for (const HostCheck& check : host_checks(folders)) {
        constexpr std::string_view row = "{:<8} {:<19} {}\n";
        try {
            std::cout << fmt::format(row, "ok", check.subject, check.look());
        } catch (const std::exception& problem) {
            ready = ready && !check.vital;
            std::cout << fmt::format(row, check.vital ? "PROBLEM" : "warning", check.subject, problem.what());
            if (!check.fix.empty()) {
                std::cout << fmt::format(row, "", "", "Fix: " + check.fix);
            }
        }
    }
    std::cout << (ready ? "\nThis host can run screens.\n"
                        : "\nScreens cannot start until the problems are fixed.\n");
    if (!ready) {
        throw CLI::RuntimeError(1);
    }
}

}  // namespace

void add_doctor_command(CLI::App& app) {
    const auto folders = std::make_shared<HostFolders>();
    CLI::App* doctor = app.add_subcommand("doctor", "Check this host, and name the fix for each problem");
    add_state_option(*doctor, folders->state);
    add_images_option(*doctor, folders->images);
    doctor->callback([folders] { run_doctor(*folders); });
}

}  // namespace screenhost::cli
