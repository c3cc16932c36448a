#include <future>

#include "common/system/process.hpp"
#include "qmp/agent.hpp"
#include "tests/vm/guest_folder.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct FaultyGuest : GuestFolder {
    /// A command that prints, waits at the gate through whatever the test does, and prints again.
    std::string begin_witness() {
        std::string exec = begin("echo before; " + gate() + "echo after; exit 3");
        await_output(exec, "before\n");
        return exec;
    }

    void expect_unharmed(const std::string& witness) {
        open_gate();
        const Json ended = await_end(witness);
        BOOST_TEST(ended["stdout"] == "before\nafter\n");
        BOOST_TEST(ended["exit_code"] == 3);
    }

    /// Does something to the helper or the agent, and waits until another process has taken its place.
    void disturb(const std::string& unit, const std::string& command) {
        const std::string main_pid = "systemctl show -P MainPID " + unit;
        const std::string earlier = sh(main_pid);
        BOOST_TEST(await_end(begin(command))["exit_code"] == 0);
        await_health();
        BOOST_TEST(sh(main_pid) != earlier);
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(guest_faults, FaultyGuest, *slow)

BOOST_AUTO_TEST_CASE(commands_outlive_a_killed_or_restarted_agent) {
    const std::string witness = begin_witness();
    disturb("qemu-guest-agent", "sudo systemctl kill -s KILL qemu-guest-agent");
    disturb("qemu-guest-agent", "sudo systemctl restart qemu-guest-agent");
    expect_unharmed(witness);
}

BOOST_AUTO_TEST_CASE(a_hung_agent_stalls_nothing_else_and_never_runs_a_refused_command) {
    const std::string signal = "sudo systemctl kill qemu-guest-agent -s ";
    const std::string hang = begin(signal + "STOP; echo hung; " + gate() + signal + "CONT");
    await_output(hang, "hung\n");

    auto refused = std::async(std::launch::async, [client = screen, late = folder + "/late"]() mutable {
        return client.post("/exec", Json::object({{"argv", Json::array({"touch", late})}}));
    });
    upload(folder + "/meanwhile", "fine");
    BOOST_TEST(download(folder + "/meanwhile") == "fine");
    act(R"([{"type": "move", "x": 900, "y": 500}, {"type": "screenshot"}])");
    const Response response = refused.get();
    BOOST_TEST(response.outcome() == "503 SCREEN_UNAVAILABLE");
    BOOST_TEST(response.error()["outcome"] == "not_applied");
    eventually("the fault to show", [&] { return screen.get("").ok()["health"]["exec"] == "degraded"; });

    server.kill();
    server.start();
    eventually("the screen to be adopted", [&] { return screen.get(file("meanwhile")).body == "fine"; });
    open_gate();
    BOOST_TEST(await_end(hang)["exit_code"] == 0);
    await_health();
    BOOST_TEST(in_folder("ls") == "gate\nmeanwhile\n");
}

BOOST_AUTO_TEST_CASE(a_killed_helper_comes_back_with_its_commands_and_without_its_uploads) {
    const std::string witness = begin_witness();
    const Fd upload = stall_upload("cut");
    disturb("screenhost-helper", "sudo systemctl kill --kill-who=main -s KILL screenhost-helper");
    BOOST_TEST(in_folder("ls -A") == "");
    expect_unharmed(witness);
}

BOOST_AUTO_TEST_CASE(a_hung_helper_is_restarted) {
    disturb("screenhost-helper", "sudo systemctl kill --kill-who=main -s STOP screenhost-helper");
}

BOOST_AUTO_TEST_CASE(a_helper_of_another_version_is_replaced) {
    const std::string version = sh("readlink /run/screenhost/current");
    const std::string witness = begin_witness();
    disturb("screenhost-helper",
            "cd /run/screenhost && sudo sh -c 'mv $(readlink current) older && ln -sfn older current && "
            "systemctl restart screenhost-helper'");
    eventually("the update", [&] { return screen.get("/dir?path=/run/screenhost/older").status == 404; });
    await_health();
    BOOST_TEST(sh("readlink /run/screenhost/current") == version);
    expect_unharmed(witness);
}

BOOST_AUTO_TEST_CASE(a_command_whose_wrapper_is_killed_is_lost) {
    BOOST_TEST(await_end(begin("sudo kill -KILL $PPID"))["status"] == "lost");
}

BOOST_AUTO_TEST_CASE(a_command_ends_and_an_upload_vanishes_while_the_server_is_down) {
    const std::string witness = begin("echo $$ >/tmp/witness; echo before; " + gate() + "echo after; exit 3");
    await_output(witness, "before\n");
    const Fd upload = stall_upload("cut");
    server.kill();
    const std::string socket =
        split(run_checked({"sh", "-c", R"(ls /run/screenhost/*-"$0"/agent)", id}), '\n').front();
    const std::string let_it_end =
        "install -o user /dev/null " + folder + "/gate; tail --pid $(cat /tmp/witness) -f /dev/null";
    BOOST_TEST(qmp::Agent(socket).run({"/bin/sh", "-c", let_it_end}, "", Budget(2min)).status == 0);
    server.start();
    await_health();
    expect_unharmed(witness);
    BOOST_TEST(uploads_held() == 0);
    BOOST_TEST(in_folder("ls -A") == "gate\n");
}

BOOST_AUTO_TEST_CASE(a_full_disk_refuses_uploads_but_stops_neither_commands_nor_the_helper) {
    screen.put(file("kept"), "old").ok();
    in_folder(
        "sudo sh -c 'fallocate -l 1T filler; cat /dev/zero > crumbs; sync; cat /dev/zero >> crumbs'; true");
    for (const std::size_t size : {10'000, 5'000'000}) {
        const Response response = screen.put(file("kept"), std::string(size, 'x'));
        BOOST_TEST(response.outcome() == "409 NO_CAPACITY");
        BOOST_TEST(response.error()["outcome"] == "not_applied");
    }
    disturb("screenhost-helper",
            "sudo sh -c 'rm /run/screenhost/current/*; systemctl stop screenhost-helper'");
    BOOST_TEST(in_folder("ls -A; cat kept") == "crumbs\nfiller\nkept\nold");
}

BOOST_AUTO_TEST_SUITE_END()
