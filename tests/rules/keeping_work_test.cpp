#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// The screen has a command running, which stands for work that is only in its memory.
struct WorkRig : PeopleRig {
    std::string state() { return screen.get("").ok()["state"].as_string(); }

    /// Returns the operation's error message.
    std::string failure_of(const Response& begun) {
        return screen.await(begun)["error"]["message"].as_string();
    }

    void check_work_is_there() {
        screen.finish(screen.post("/start"));
        BOOST_TEST((host.vm(id) == vm && !vm->stands_still));
        BOOST_TEST(screen.get("").ok()["incarnation"] == 1);
        BOOST_TEST(screen.get("/exec/" + command).ok()["status"] == "running");
    }

    const std::string command =
        screen.post("/exec", R"({"command": "x", "wait_s": 0})").ok()["id"].as_string();
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(keeping_work, WorkRig)

BOOST_AUTO_TEST_CASE(paused_memory_that_does_not_load_is_kept_and_the_start_says_why) {
    screen.finish(screen.post("/pause"));
    host.memory_fails = true;
    BOOST_TEST(failure_of(screen.post("/start")).starts_with("The fake refuses. The screen is paused"));
    BOOST_TEST(state() == "paused");
    BOOST_TEST(host.powered().empty());
    host.memory_fails = false;
    check_work_is_there();
}

BOOST_AUTO_TEST_CASE(a_restart_gives_up_paused_memory_that_does_not_load) {
    screen.finish(screen.post("/pause"));
    host.memory_fails = true;
    BOOST_TEST(screen.finish(screen.post("/restart"))["from_memory"] == false);
    BOOST_TEST(state() == "running");
}

BOOST_AUTO_TEST_CASE(a_resume_whose_monitor_fails_stays_paused_or_runs_on) {
    screen.finish(screen.post("/pause"));
    host.monitor_failures = 1;
    failure_of(screen.post("/start"));
    BOOST_TEST(state() == "paused");
    host.run_failures = 1;
    check_work_is_there();
}

BOOST_AUTO_TEST_CASE(a_paused_screen_that_is_deleted_and_restored_is_paused) {
    screen.finish(screen.post("/pause"));
    screen.finish(screen.del(""));
    pass_time(24h);
    restart();
    Client person = make_person("later");
    person.finish(person.post("/restore"));
    BOOST_TEST(state() == "paused");
    check_work_is_there();
}

BOOST_AUTO_TEST_CASE(a_screen_that_is_deleted_during_a_pause_or_a_resume_is_restored_paused) {
    const auto delete_and_restore = [&](Barrier& barrier, const char* verb) {
        barrier.close();
        screen.post(verb).ok();
        eventually("the operation to be under way", [&] { return barrier.waiting() == 1; });
        const Response deleting = screen.del("");
        barrier.open();
        screen.finish(deleting);
        dana.finish(dana.post("/restore"));
        BOOST_TEST(state() == "paused");
    };
    delete_and_restore(host.saving, "/pause");
    delete_and_restore(vm->booting, "/start");
    check_work_is_there();
}

BOOST_AUTO_TEST_CASE(a_guest_that_a_failed_pause_has_left_standing_still_is_continued) {
    vm->stands_still = true;
    host.saves_fail = true;
    host.run_failures = 1;
    BOOST_TEST(failure_of(screen.post("/pause")).ends_with("The screen runs on."));
    check_work_is_there();
}

BOOST_AUTO_TEST_CASE(a_pause_that_a_reboot_of_the_host_cuts_short_leaves_the_screen_stopped_with_its_disk) {
    host.saving.close();
    const Response pausing = screen.post("/pause");
    eventually("the pause to be under way", [&] { return host.saving.waiting() == 1; });
    stop();
    host.reboot();
    host.saving.open();
    restart();
    BOOST_TEST(failure_of(pausing).starts_with("The VM ended before its memory was saved."));
    BOOST_TEST(state() == "stopped");
    BOOST_TEST(screen.get("/exec/" + command).ok()["status"] == "lost");
    BOOST_TEST(screen.finish(screen.post("/start"))["from_memory"] == false);
}

BOOST_AUTO_TEST_CASE(a_host_that_has_lost_kvm_ends_no_guest_for_a_restart_or_a_reset) {
    host.has_lost_kvm = true;
    BOOST_TEST(screen.post("/restart").outcome() == "503 SCREEN_UNAVAILABLE");
    BOOST_TEST(screen.post("/reset", R"({"snapshot_id": null})").outcome() == "503 SCREEN_UNAVAILABLE");
    check_work_is_there();
}

BOOST_AUTO_TEST_CASE(a_pause_or_a_reset_that_cannot_reach_its_files_leaves_the_guest_running) {
    host.files_fail = true;
    BOOST_TEST(failure_of(screen.post("/pause")).ends_with("The screen runs on."));
    BOOST_TEST(
        failure_of(screen.post("/reset", R"({"snapshot_id": null})")).ends_with("The screen runs on."));
    host.files_fail = false;
    check_work_is_there();
}

BOOST_AUTO_TEST_CASE(a_pause_that_fails_while_libvirt_is_down_leaves_the_guest_running) {
    host.saves_fail = true;
    host.unreachable = true;
    BOOST_TEST(failure_of(screen.post("/pause")).ends_with("The screen runs on."));
    host.unreachable = false;
    check_work_is_there();
}

BOOST_AUTO_TEST_CASE(a_paused_screen_whose_beginning_is_missing_is_not_reset) {
    screen.finish(screen.post("/pause"));
    host.remove_save(id);
    failure_of(screen.post("/reset", R"({"snapshot_id": null})"));
    BOOST_TEST(state() == "paused");
    check_work_is_there();
}

BOOST_AUTO_TEST_CASE(a_fork_whose_files_cannot_be_read_fails_its_reset_and_the_server_lives) {
    Client fork = api.on(api.finish(screen.post("/fork"))["screen_id"].as_string());
    fork.finish(fork.post("/stop"));
    host.files_fail = true;
    BOOST_TEST(fork.await(fork.post("/reset", R"({"snapshot_id": null})"))["status"] == "failed");
    restart();
    BOOST_TEST(fork.get("").ok()["state"] == "failed");
}

BOOST_AUTO_TEST_SUITE_END()
