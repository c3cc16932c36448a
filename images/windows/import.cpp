#include "images/windows/import.hpp"

#include <fmt/format.h>

#include "common/system/process.hpp"
#include "common/text.hpp"
#include "images/windows/hive.hpp"

namespace screenhost::images {
namespace {

Release release_on(const Appliance& disk, const std::string& root, const std::string& windows) {
    const Hive software(disk, windows + "/system32/config/software");
    const std::string version = R"(Microsoft\Windows NT\CurrentVersion)";
    const std::string type = software.text(version, "InstallationType");
    const std::int64_t build = parse_int(software.text(version, "CurrentBuildNumber")).value_or(0);
    const std::string processor = disk.text(guestfs_inspect_get_arch, root.c_str());
    const std::optional<Release> release = release_of(type, build);
    if (!release || processor != "x86_64") {
        throw Error(Code::InvalidArgument, fmt::format("Its Windows is build {} ({}, {}). A screen needs {}.",
                                                       build, clip(type, 40), processor, supported_releases));
    }
    // It would stop at its first question, since nobody has answered them.
    if (const std::string state =
            software.text(R"(Microsoft\Windows\CurrentVersion\Setup\State)", "ImageState");
        !state.empty() && state != "IMAGE_STATE_COMPLETE") {
        throw Error(Code::InvalidArgument,
                    "Its Windows has not finished its set-up, as after Sysprep. Boot it to the desktop, and "
                    "shut it down.");
    }
    return *release;
}

void copy_payload(const Appliance& disk, const std::string& folder) {
    try {
        disk.call(guestfs_mkdir_p, folder.c_str());
    } catch (const Error&) {
        // ntfs-3g has mounted it read-only.
        throw Error(
            Code::InvalidArgument,
            "Its Windows is hibernated, as after Fast Startup, or was not shut down. Boot it, and run "
            "`shutdown /s /t 0`.");
    }
    run_checked({"tar", "-C", "payload", "-cf", "payload.tar", "."});
    disk.call(guestfs_tar_in, "payload.tar", folder.c_str());
}

void arrange_first_boot(const Hive& system, const std::string& control_set) {
    constexpr std::uint32_t own_process = 0x10;
    constexpr std::uint32_t by_the_boot_loader = 0;
    constexpr std::uint32_t automatically = 2;
    const std::string service = control_set + R"(\Services\screenhost-first-boot)";
    system.set(service, "Type", own_process);
    system.set(service, "Start", automatically);
    system.set(service, "ErrorControl", 1U);
    system.set(service, "ObjectName", "LocalSystem");
    system.set(service, "ImagePath", R"("%SystemRoot%\screenhost-setup\screenhost-helper.exe" first-boot)");
    // Windows turns off the disk drivers that it did not boot with.
    const std::string sata = control_set + R"(\Services\storahci)";
    system.set(sata, "Start", by_the_boot_loader);
    system.remove(sata + R"(\StartOverride)");
    system.commit();
}

}  // namespace

void prepare_windows(const Appliance& disk, const std::string& root, const Disc& drivers,
                     const WindowsHelper& helper) {
    disk.call(guestfs_mount, root.c_str(), "/");
    const std::string windows = disk.text(guestfs_inspect_get_windows_systemroot, root.c_str());
    stage_payload("payload", {helper, release_on(disk, root, windows), new_windows_password(), true},
                  drivers);
    copy_payload(disk, windows + "/screenhost-setup");
    arrange_first_boot(Hive(disk, windows + "/system32/config/system"),
                       disk.text(guestfs_inspect_get_windows_current_control_set, root.c_str()));
    disk.call(guestfs_hivex_close);
}

}  // namespace screenhost::images
