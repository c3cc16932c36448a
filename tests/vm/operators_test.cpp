#include <future>

#include "common/system/process.hpp"
#include "tests/support/scratch.hpp"
#include "tests/vm/fresh_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

std::string virsh_on(const std::string& id, const std::string& command, const std::string& rest = "") {
    return run_checked(
        {"sh", "-c", "export LIBVIRT_DEFAULT_URI=qemu:///system; virsh $1 $(virsh list --name | grep $0) $2",
         id, command, rest});
}

/// With a backup that was made while the screen wrote to its disk and took input.
struct BackedUp : FreshScreen {
    BackedUp() {
        server.person();
        sh("echo remembered >/dev/shm/note");
        snapshot = screen.finish(screen.post("/snapshots"))["snapshot_id"];
        // Nothing here syncs but the writer, whose `second` is never ahead of its `first` on the disk.
        digest = sh("mkdir backup-test && cd backup-test && head -c 20M /dev/urandom >big && sha256sum big");
        const std::string writer = launch(
            "cd backup-test; for i in $(seq 100000 999999); do for f in first second; do "
            "echo $i | dd of=$f conv=notrunc,fdatasync status=none; done; done");
        sh("until [ -s backup-test/second ]; do sleep 0.1; done; echo unsynced >backup-test/last");

        auto made = std::async(std::launch::async, [&] {
            return run_process({program, "backup", "--state", server.state(), folder});
        });
        while (made.wait_for(200ms) != std::future_status::ready) {
            act(R"([{"type": "move", "x": 900, "y": 500}])");
        }
        const ProcessResult result = made.get();
        BOOST_TEST_REQUIRE(result.status == 0, result.err);
        BOOST_TEST(screen.post("/exec/" + writer + "/kill").ok()["status"] != "exited");
        screen.get("/exec/" + writer + "?wait_s=25").ok();
    }
    BackedUp(const BackedUp&) = delete;

    ~BackedUp() {
        if (second) {
            BOOST_CHECK_NO_THROW(second->delete_all_screens());
        }
    }

    /// The screen on a second server, called with the first one's key.
    Client restore() {
        run_checked({program, "restore", "--state", state, folder});
        const std::vector<std::string> flags{"--keep-deleted-days", "0", "--pool", "0"};
        return second.emplace(state, flags).client().with_key(api.key()).on(id);
    }

    const Scratch scratch;
    const std::string folder = scratch.path() / "backup";
    const std::string state = scratch.path() / "restored";
    const std::string shot = screen.get("/screenshot").ok()["screenshot_id"].as_string();
    const Json last_row = screen.get("/history?limit=1").ok()["data"].at(0);
    Json snapshot;
    std::string digest;
    std::optional<Server> second;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(operating, FreshScreen)

BOOST_AUTO_TEST_CASE(a_running_screen_has_its_limits_and_shows_in_the_metrics) {
    const Json disk =
        Json::parse(virsh_on(id, "qemu-monitor-command", "query-block"))["return"].at(0)["inserted"];
    BOOST_TEST(disk["bps_wr"] == 500 << 20);
    BOOST_TEST(disk["iops"] == 20'000);
    // Where the host has no cgroup for processor time, the server has to say so.
    if (read_file(server.state() / "server.log").find("limits the processor time of " + id) ==
        std::string::npos) {
        BOOST_TEST(virsh_on(id, "schedinfo").find("global_quota   : 250000") != std::string::npos);
    }
    BOOST_TEST(api.with_key("").get("/ready").status == 200);
    BOOST_TEST(api.get("/metrics").body.find("\nscreenhost_screens{state=\"running\"} 1\n") !=
               std::string::npos);
}

BOOST_FIXTURE_TEST_CASE(a_backup_of_a_busy_screen_restores_with_its_keys_history_and_snapshots, BackedUp) {
    const std::string overlay = server.state() / "disks" / id / "disk.qcow2";
    BOOST_TEST(run_checked({"qemu-img", "snapshot", "-l", "-U", overlay}) == "");

    Client copy = restore();
    BOOST_TEST(copy.get("").ok()["state"] == "stopped");
    BOOST_TEST(copy.get("/screenshots/" + shot).body == screen.get("/screenshots/" + shot).body);
    const std::string older = "/history?limit=50&after=" + last_row["id"].as_string();
    BOOST_TEST(copy.get(older).ok() == screen.get(older).ok());
    BOOST_TEST(copy.as_person("dana", "correct horse").get("").status == 200);
    BOOST_TEST(run_process({"qemu-img", "check", state + "/disks/" + id + "/disk.qcow2"}).status == 0);

    copy.finish(copy.post("/reset", Json::object({{"snapshot_id", snapshot}})));
    BOOST_TEST(shell(copy, "cat /dev/shm/note; ls -d backup-test || true") == "remembered\n");
}

BOOST_FIXTURE_TEST_CASE(a_busy_screens_restored_disk_boots_and_is_from_one_instant, BackedUp, *slow) {
    Client copy = restore();
    copy.finish(copy.post("/start"));
    BOOST_TEST(shell(copy, "cd backup-test; sha256sum big; cat last") == digest + "unsynced\n");
    const int lead = std::stoi(shell(copy, "cd backup-test; echo $(($(cat first) - $(cat second)))"));
    BOOST_TEST((lead == 0 || lead == 1), lead);
}

BOOST_AUTO_TEST_SUITE_END()
