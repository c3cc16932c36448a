#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;
using machine::GuestEvent;

namespace {

/// The guest keeps its disk busy, and does not power off when it is asked to.
struct SlowGuestRig : Rig {
    SlowGuestRig() {
        host.traffic_step = 2 << 20;
        vm->on_shutdown = [this] { asked = true; };
    }

    Response begin_shutdown(const std::function<Response()>& call) {
        Response begun = call();
        eventually("the request to shut down", [&] { return asked.load(); });
        return begun;
    }

    /// Moves the clock, and waits until the server has looked at the guest.
    void let_pass(Millis time) {
        const int reads = host.traffic_reads;
        pass_time(time);
        eventually("a look at the guest's disk", [&] { return host.traffic_reads > reads; });
    }

    std::atomic<bool> asked = false;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(slow_guests, SlowGuestRig)

BOOST_AUTO_TEST_CASE(a_shutdown_that_makes_progress_is_waited_for) {
    const Response stopping = begin_shutdown([&] { return screen.post("/stop"); });
    for (int step = 0; step < 5; ++step) {
        let_pass(50s);
    }
    host.happen(id, GuestEvent::PoweredOff);
    BOOST_TEST(screen.finish(stopping)["notice"].is_null());
}

BOOST_AUTO_TEST_CASE(a_shutdown_that_stalls_is_cut_and_the_operation_says_so) {
    const Response stopping = begin_shutdown([&] { return screen.post("/stop"); });
    let_pass(50s);
    host.traffic_step = 0;
    let_pass(59s);
    BOOST_TEST(host.powered() == Log({id}));
    pass_time(1s);
    BOOST_TEST(screen.finish(stopping)["notice"].as_string().ends_with("its power was cut."));
    BOOST_TEST(host.powered().empty());
}

BOOST_AUTO_TEST_CASE(progress_does_not_prolong_a_shutdown_beyond_the_busy_timeout) {
    const Response stopping = begin_shutdown([&] { return screen.post("/stop"); });
    pass_time(settings.busy_timeout);
    BOOST_TEST(screen.finish(stopping)["notice"].is_string());
}

BOOST_AUTO_TEST_CASE(a_reboot_that_makes_progress_is_waited_for) {
    vm->booting.close();
    host.happen(id, GuestEvent::Rebooted);
    eventually("the reboot", [&] { return vm->booting.waiting() > 0; });
    for (int step = 0; step < 5; ++step) {
        let_pass(500s);
    }
    vm->booting.open();
    await_state("running");
    BOOST_TEST((host.vm(id) == vm));
}

BOOST_AUTO_TEST_CASE(a_stop_by_force_ends_the_wait_of_a_restart) {
    const Response restarting = begin_shutdown([&] { return screen.post("/restart"); });
    BOOST_TEST(screen.post("/stop").outcome() == "409 OPERATION_IN_PROGRESS");
    screen.finish(screen.post("/stop", R"({"force": true})"));
    BOOST_TEST(screen.get("").ok()["state"] == "stopped");
    BOOST_TEST(screen.await(restarting)["error"]["code"] == "SCREEN_NOT_RUNNING");
}

BOOST_AUTO_TEST_CASE(a_stop_by_force_ends_the_wait_of_a_delete) {
    const Response deleting = begin_shutdown([&] { return screen.del(""); });
    BOOST_TEST(screen.finish(screen.post("/stop", R"({"force": true})"))["id"] == deleting.ok()["id"]);
    BOOST_TEST(host.powered().empty());
}

BOOST_AUTO_TEST_SUITE_END()
