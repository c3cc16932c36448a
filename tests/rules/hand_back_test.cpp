#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(hand_back, PeopleRig)

BOOST_AUTO_TEST_CASE(release_waits_for_the_keys_of_a_view_that_has_closed) {
    take();
    vm->hang.close();
    {
        Viewer viewer(view_link(dana, "interactive"));
        viewer.type(std::string(55, 'k'));
        viewer.flush();
    }
    const screens::TurnQueue& line = service->registry.find(screens::Scope::whole_server(), id)->turns;
    BOOST_TEST(line.length() == 110U);
    std::future<void> released = std::async(std::launch::async, [&] { release(); });
    eventually("the release to join the line", [&] { return line.length() == 111; });
    BOOST_TEST(control()["held"] == true);
    vm->hang.open();
    released.get();
    BOOST_TEST(vm->take_log().size() == 110U);
}

BOOST_AUTO_TEST_CASE(a_key_that_is_waiting_for_its_turn_keeps_the_hold_from_ending_as_idle) {
    Viewer viewer(view_link(dana, "interactive"));
    take();
    pass_time(4min);
    {
        const screens::TurnQueue::Ticket in_front =
            service->registry.find(screens::Scope::whole_server(), id)->turns.join();
        viewer.tap('a');
        viewer.refresh();
        BOOST_TEST(
            (service->registry.find(screens::Scope::whole_server(), id)->row().hold.value().releases_at >=
             clock.now() + 5min));
    }
    deliver(viewer);
    BOOST_TEST(vm->take_log().size() == 2U);
}

BOOST_AUTO_TEST_CASE(typing_beside_the_picture_keeps_control_and_never_takes_it) {
    Viewer viewer(view_link(dana, "interactive"));
    Viewer passed_on(view_link(dana));
    take();
    for (Viewer* active : {&viewer, &passed_on}) {
        pass_time(4min);
        active->say("active");
        active->flush();
        BOOST_TEST(control()["held"] == true);
    }
    pass_time(2min);
    viewer.say("active");
    viewer.flush();
    BOOST_TEST(control()["held"] == false);
}

BOOST_AUTO_TEST_CASE(a_person_is_told_of_input_that_did_not_reach_the_guest) {
    Viewer viewer(view_link(dana, "interactive"));
    viewer.flush();
    take();
    vm->input_fails = true;
    viewer.key('a', true);
    BOOST_TEST(viewer.hear() == "lost");
    vm->input_fails = false;

    release();
    viewer.pointer({5, 5});
    viewer.key('a', false);
    BOOST_TEST(viewer.flush().empty());
    viewer.say("paste 0\nlate");
    BOOST_TEST(viewer.hear() == "lost");
}

BOOST_AUTO_TEST_SUITE_END()
