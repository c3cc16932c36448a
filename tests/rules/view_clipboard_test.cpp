#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;
using boost::test_tools::per_element;

BOOST_FIXTURE_TEST_SUITE(view_clipboard, PeopleRig)

BOOST_AUTO_TEST_CASE(each_copy_is_reported_and_only_to_the_person_in_control) {
    Client sam = make_person("sam");
    Viewer own(view_link(dana, "interactive"));
    Viewer passed_on(view_link(dana));
    Viewer of_other(view_link(sam, "interactive"));
    Viewer of_key(view_link(screen));
    Viewer plain_rfb(view_link(dana, "interactive"));
    vm->copy("the agent's");
    for (Viewer* viewer : {&own, &passed_on, &of_other, &of_key}) {
        BOOST_TEST(viewer->flush().empty());
    }
    take();
    for (const char* report : {"copied 2", "copied 3"}) {
        vm->copy("the same text");
        BOOST_TEST(own.hear() == report);
    }
    for (Viewer* viewer : {&own, &passed_on, &of_other, &of_key}) {
        BOOST_TEST(viewer->flush().empty());
    }
    plain_rfb.refresh();
    BOOST_TEST(plain_rfb.flush().empty());
}

BOOST_AUTO_TEST_CASE(a_paste_takes_the_newer_side_and_keeps_its_place_among_the_keys) {
    vm->copy("the agent's");
    Viewer viewer(view_link(dana, "interactive"));
    take();
    vm->hang.close();
    for (int round = 0; round < 2; ++round) {
        viewer.say("paste 0\nGrüße\n你好");
        viewer.key('a', true);
    }
    viewer.flush();
    vm->hang.open();
    deliver(viewer);
    BOOST_TEST(
        vm->take_log() == Log({"paste Grüße\n你好", "live 61 down", "paste Grüße\n你好", "live 61 down"}),
        per_element());

    vm->copy("copy");
    for (const char* paste : {"paste 1\nolder", "paste 2 plain\n", "paste 2\nnewer", "paste 1\nagain"}) {
        viewer.say(paste);
    }
    deliver(viewer);
    BOOST_TEST(vm->take_log() ==
                   Log({"paste the guest's copy", "paste the guest's copy", "paste newer", "paste again"}),
               per_element());
}

BOOST_AUTO_TEST_CASE(a_view_only_view_cannot_paste_and_a_bad_text_message_ends_a_view) {
    take();
    Viewer passed_on(view_link(dana));
    passed_on.say("paste 0\nmeddled");
    deliver(passed_on);
    BOOST_TEST(vm->take_log().empty());
    passed_on.say("paste 0\n" + std::string(100, 'x'));
    BOOST_TEST(passed_on.await_close() == 1002);

    for (const std::string& bad : Log{"", "hello", "paste 0", "paste \n", "paste -1\nx", "paste 0 rich\nx",
                                      "paste 0\n" + std::string(100'001, 'x')}) {
        Viewer viewer(view_link(dana, "interactive"));
        viewer.say(bad);
        BOOST_TEST(viewer.await_close() == 1002);
    }
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(rule_13_what_is_copied_during_a_hold_is_cleared_however_it_ends) {
    const std::vector<std::function<void()>> endings = {
        [&] { release(); }, [&] { pass_time(6min); },
        [&] {
            restart();
            release();
        },
        [&] {
            vm->clipboard_fails = true;
            release();
            restart();
            BOOST_TEST(screen.get("/clipboard").outcome() == "503 SCREEN_UNAVAILABLE");
            take();
            vm->clipboard_fails = false;
            release();
        },
        [&] {
            service->credentials.delete_user("dana");
            pass_time(0ms);
        }};
    for (const auto& ending : endings) {
        take();
        vm->copy("hunter2");
        ending();
        BOOST_TEST(control()["held"] == false);
        BOOST_TEST(screen.get("/clipboard").ok()["text"] == "");
    }
}

BOOST_AUTO_TEST_CASE(rule_13_a_cut_that_a_slow_application_makes_after_the_release_is_cleared_too) {
    take();
    vm->application_is_behind = true;
    release();
    BOOST_TEST(screen.post("/exec", R"({"command": "xclip -o", "wait_s": 0})").outcome() ==
               "503 SCREEN_UNAVAILABLE");
    vm->copy("hunter2");
    vm->application_is_behind = false;
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == "");

    // An application that is hung keeps agents out only for a while.
    take();
    vm->application_is_behind = true;
    release();
    pass_time(30s);
    screen.post("/exec", R"({"command": "pkill hung", "wait_s": 0})").ok();
}

BOOST_AUTO_TEST_CASE(a_paste_never_overwrites_a_cut_that_the_application_has_yet_to_make) {
    Viewer viewer(view_link(dana, "interactive"));
    viewer.flush();
    take();
    vm->application_is_behind = true;
    viewer.key(0xffe3, true);
    viewer.key('x', true);
    viewer.say("paste 0\nan older text");
    BOOST_TEST(viewer.hear() == "lost");
    BOOST_TEST(vm->take_log() == Log({"live ffe3 down", "live 78 down"}), per_element());
}

BOOST_AUTO_TEST_SUITE_END()
