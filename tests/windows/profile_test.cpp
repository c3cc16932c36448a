#include "common/system/process.hpp"
#include "tests/images/image_folder.hpp"
#include "tests/support/scratch.hpp"
#include "tests/vm/fresh_screen.hpp"
#include "tests/windows/uefi_guest.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct WithFirmware : FreshScreen {
    WithFirmware() { upload("firmware.py", read_file(SCREENHOST_SOURCE_DIR "/tests/guest/firmware.py")); }

    static void write(Client& guest, const std::string& word) {
        shell(guest, "sudo python3 firmware.py " + word);
    }
    static std::string shown(Client& guest) { return shell(guest, "sudo python3 firmware.py"); }

    /// Returns the folder with libvirt's copy of a screen's firmware.
    static std::filesystem::path libvirt_folder(const std::string& screen_id) {
        const std::string uuid = run_checked(
            {"sh", "-c",
             R"sh(virsh -c qemu:///system domuuid "$(virsh -c qemu:///system list --name | grep "$0")")sh",
             screen_id});
        return "/var/lib/libvirt/swtpm/" + split(uuid, '\n').at(0);
    }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(windows_profile)

BOOST_AUTO_TEST_CASE(linux_on_it_passes_image_check) {
    const ProcessResult check = run_process({program, "image", "check", "uefi", "--images", uefi_images()});
    BOOST_TEST(check.status == 0, check.out + check.err);
    for (const char* line : {"start       linux on the windows profile", "screenshot  1920x1080",
                             "command     runs as user", "file", "terminal", "folder", "clipboard", "click",
                             "tree", "typing", "launch      chromium", "page", "shortcut", "fork"}) {
        BOOST_TEST(mentions(check.out, std::string("ok      ") + line));
    }
    BOOST_TEST(!mentions(run_checked({"virsh", "-c", "qemu:///system", "list", "--all"}), "scr_copy"));
}

BOOST_FIXTURE_TEST_CASE(it_has_secure_boot_a_tpm_and_devices_that_need_no_driver, FreshScreen) {
    BOOST_TEST(sh("od -An -j4 -tu1 /sys/firmware/efi/efivars/SecureBoot-* | tr -d ' '") == "1\n");
    for (const char* name : {"Windows Production PCA 2011", "Windows UEFI CA 2023", "Microsoft UEFI CA 2023",
                             "KEK 2K CA 2023"}) {
        BOOST_TEST(sh(std::string("cat /sys/firmware/efi/efivars/{db,KEK}-* | grep -a -o -m 1 '") + name +
                      "'") == std::string(name) + "\n");
    }
    BOOST_TEST(sh("cat /sys/class/tpm/tpm0/tpm_version_major") == "2\n");
    BOOST_TEST(sh("lsblk -dno TRAN /dev/sda") == "sata\n");
    BOOST_TEST(!mentions(sh("xinput list --name-only"), "Virtio"));
    BOOST_TEST(screen.get("").ok()["os"] == "linux");
    BOOST_TEST(api.post("/screens", R"({"image": "uefi", "desktop": "1366x768"})").outcome() ==
               "400 INVALID_ARGUMENT");
}

BOOST_FIXTURE_TEST_CASE(tpm_and_uefi_state_follow_a_screen_and_belong_to_it_alone, WithFirmware) {
    write(screen, "snapshot");
    const std::string at_snapshot = shown(screen);
    BOOST_TEST_REQUIRE(at_snapshot.starts_with("snapshot\nsnapshot\n"));
    const std::string key = at_snapshot.substr(18);
    const Json snapshot = api.finish(screen.post("/snapshots", R"({"name": "kept"})"))["snapshot_id"];

    write(screen, "forktime");
    const std::string fork_id = api.finish(screen.post("/fork", "{}"))["screen_id"].as_string();
    Client fork = api.on(fork_id);
    write(screen, "original");
    BOOST_TEST(shown(fork) == "forktime\nforktime\n" + key);
    write(fork, "forkonly");
    BOOST_TEST(shown(screen) == "original\noriginal\n" + key);

    api.finish(screen.post("/pause"));
    api.finish(screen.post("/start"));
    BOOST_TEST(shown(screen) == "original\noriginal\n" + key);
    api.finish(screen.post("/reset", Json::object({{"snapshot_id", snapshot}})));
    BOOST_TEST(shown(screen) == at_snapshot);

    const std::filesystem::path libvirt_copy = libvirt_folder(id);
    BOOST_TEST(exists(libvirt_copy));
    api.finish(screen.del(""));
    BOOST_TEST(!exists(libvirt_copy));

    // A backup of a running screen, on another server, has only the files to go by.
    shell(fork, "sync");
    const Scratch scratch;
    run_checked({program, "backup", "--state", server.state(), scratch.path() / "backup"});
    api.finish(fork.del(""));
    run_checked({program, "restore", "--state", scratch.path() / "state", scratch.path() / "backup"});
    Server restored(scratch.path() / "state",
                    {"--images", uefi_images(), "--pool", "0", "--keep-deleted-days", "0"});
    Client again = restored.client().on(fork_id);
    eventually("the start", [&] { return again.post("/start").status != 409; });
    eventually("the boot", [&] { return again.get("").ok()["state"] == "running"; }, 600s);
    BOOST_TEST(shown(again) == "forkonly\nforkonly\n" + key);
    restored.delete_all_screens();
}

BOOST_AUTO_TEST_SUITE_END()
