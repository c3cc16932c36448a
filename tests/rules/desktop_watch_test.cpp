#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_AUTO_TEST_SUITE(desktop_watch)

BOOST_FIXTURE_TEST_CASE(a_new_session_is_an_event_unless_the_guest_has_rebooted, Rig) {
    const auto event_after = [&](std::uint32_t session) {
        const Json before = last_history();
        vm->desktop_session = session;
        pass_time(1s);
        return last_history() == before ? "none" : last_history()["kind"].as_string();
    };
    BOOST_TEST(event_after(1) == "none");
    BOOST_TEST(event_after(0) == "none");
    BOOST_TEST(event_after(1) == "none");
    BOOST_TEST(event_after(2) == "desktop.restarted");

    host.happen(id, machine::GuestEvent::Rebooted);
    eventually("the reboot to end", [&] { return last_history()["kind"] == "screen.restarted"; });
    BOOST_TEST(event_after(3) == "none");
}

BOOST_AUTO_TEST_SUITE_END()
