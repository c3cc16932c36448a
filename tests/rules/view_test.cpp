#include <list>

#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;
using enum store::Permission;

namespace {

constexpr Point far_from_the_pointer{900, 900};

Colour grey(int level) {
    return level * 0x010101;
}

void await_grey(Viewer& viewer, int level) {
    viewer.await([&] { return viewer.picture.at(far_from_the_pointer) == grey(level); });
}

void try_everything(Viewer& viewer) {
    viewer.tap('a');
    viewer.pointer({5, 5}, 1);
    viewer.pointer({5, 5});
    viewer.cut_text("pasted");
    viewer.send(std::string("\xff\0\0\1\0\0\0\x61\0\0\0\x1e", 12));              // QEMU's key event
    viewer.send(std::string("\xfb\0\3\x20\2\x58\1\0", 8) + std::string(16, 0));  // SetDesktopSize
    viewer.send(std::string("\xfa\0\1\2", 4));                                   // xvp: shut down
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(view_rules, PeopleRig)

BOOST_AUTO_TEST_CASE(rule_1_a_person_who_opens_a_screen_sees_it_live) {
    for (const int kind : {encoding::raw, encoding::tight_png}) {
        vm->paint(40);
        Viewer viewer(view_link(dana, "interactive"), {kind, encoding::size});
        BOOST_TEST(viewer.picture.at(far_from_the_pointer) == grey(40));
        vm->paint(90);
        await_grey(viewer, 90);
        vm->paint(120, {1001, 999});
        await_grey(viewer, 120);
        BOOST_TEST((viewer.picture.size == Size{1001, 999}));
    }
}

BOOST_AUTO_TEST_CASE(rule_2_a_link_opens_once_within_60_seconds_and_ends_after_60_minutes) {
    const Json link = screen.with_key(make_key({Read})).post("/viewer").ok();
    BOOST_TEST(link["mode"] == "view");
    BOOST_TEST(link["expires_at"] == format_time(clock.now() + 60s));
    BOOST_TEST(link["session_expires_at"] == format_time(clock.now() + 60min));
    const std::string url = link["url"].as_string();
    const std::string late = view_link(screen);
    pass_time(59s);
    Viewer viewer(url);
    BOOST_TEST(Viewer::try_open(url) == "401 UNAUTHENTICATED used");
    BOOST_TEST(Viewer::try_open(late + "x") == "401 UNAUTHENTICATED unknown");
    pass_time(1s);
    BOOST_TEST(Viewer::try_open(late) == "401 UNAUTHENTICATED expired");
    pass_time(59min - 1ms);
    viewer.refresh();
    BOOST_TEST(screen.get("").ok()["viewers"] == 1);
    pass_time(1ms);
    BOOST_TEST(viewer.await_close() == 4001);
    BOOST_TEST(screen.get("").ok()["viewers"] == 0);
    BOOST_TEST(!is_stored(url.substr(url.find("vt_"))));
}

BOOST_AUTO_TEST_CASE(rule_3_the_server_keeps_a_link_view_only_and_closes_it_with_its_key) {
    Client agent = screen.with_key(make_key({Read, Control}, {.name = "doomed"}));
    BOOST_TEST(agent.post("/viewer", R"({"mode": "interactive"})").outcome() == "403 HUMAN_ONLY");
    Viewer of_key(view_link(agent));
    Viewer passed_on(view_link(dana, "view"));
    const std::string unopened = view_link(agent);
    for (const bool held : {false, true}) {
        if (held) {
            take();
        }
        for (Viewer* viewer : {&of_key, &passed_on}) {
            try_everything(*viewer);
            deliver(*viewer);
        }
    }
    BOOST_TEST(vm->take_log().empty());
    BOOST_TEST(vm->clipboard_text().empty());
    service->credentials.revoke_key("doomed");
    pass_time(0ms);
    BOOST_TEST(of_key.await_close() == 4002);
    BOOST_TEST(Viewer::try_open(unopened) == "401 UNAUTHENTICATED revoked");
    passed_on.refresh();
}

BOOST_AUTO_TEST_CASE(rule_4_a_persons_mouse_and_keyboard_reach_the_screen_only_with_control) {
    Viewer viewer(view_link(dana, "interactive"));
    try_everything(viewer);
    deliver(viewer);
    BOOST_TEST(dana.post("/click", R"({"x": 1, "y": 1})").outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(dana.put("/clipboard", R"({"text": "x"})").outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(vm->take_log().empty());

    take();
    viewer.tap('a');
    viewer.pointer({5, 6}, 1);
    viewer.pointer({9000, 9000}, 16);
    viewer.cut_text("Gr\xfc\xdf");
    deliver(viewer);
    dana.post("/press", R"({"keys": "b"})").ok();
    BOOST_TEST(vm->take_log() == Log({"live 61 down", "live 61 up", "live 5,6 buttons 1 wheel 0,0",
                                      "live 1919,1079 buttons 0 wheel 0,1", "tap 62"}),
               boost::test_tools::per_element());
    BOOST_TEST(vm->clipboard_text() == "Grüß");

    release();
    try_everything(viewer);
    deliver(viewer);
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(rule_8_a_keys_view_shows_a_notice_during_a_hold_and_resumes_afterwards) {
    Viewer before(view_link(screen));
    Viewer own(view_link(dana, "interactive"));
    const std::string name = before.title;
    take();
    vm->paint(200);
    own.pointer({300, 300});
    deliver(own);
    Viewer during(view_link(screen), {encoding::raw, encoding::cursor});
    for (Viewer* viewer : {&before, &during}) {
        viewer->refresh();
        BOOST_TEST(viewer->title == name + ": a person has control");
        BOOST_TEST(!viewer->picture.difference(Pixels::filled({1920, 1080}, grey(24))));
        BOOST_TEST(viewer->cursor.width == 0);
    }
    BOOST_TEST(own.picture.at(far_from_the_pointer) == grey(200));
    vm->paint(60);
    release();
    await_grey(before, 60);
    await_grey(during, 60);
    BOOST_TEST(before.title == name);
}

BOOST_AUTO_TEST_CASE(watchers_see_the_pointer_move_and_whoever_has_control_draws_it_themselves) {
    const Pixels plain = Pixels::filled({1920, 1080}, grey(40));
    Viewer viewer(view_link(dana, "interactive"));
    for (const int x : {500, 1020}) {
        screen.post("/move", Json::object({{"x", x}, {"y", 700}, {"space", Json::array({1920, 1080})}})).ok();
        viewer.await([&] { return viewer.picture.difference(plain) == Rect{x, 700, x + 12, 719}; });
    }
    take();
    viewer.await([&] { return viewer.cursor.width > 0; });
    BOOST_TEST(!viewer.picture.difference(plain));
    release();
    viewer.await([&] { return viewer.cursor.width == 0; });
    BOOST_TEST(viewer.picture.difference(plain).has_value());
}

BOOST_AUTO_TEST_CASE(what_a_view_holds_down_is_released_when_it_closes) {
    take();
    {
        Viewer viewer(view_link(dana, "interactive"));
        viewer.key(keysym::ctrl, true);
        viewer.refresh();
    }
    Log log;
    eventually("the release", [&] {
        for (const std::string& entry : vm->take_log()) {
            log.push_back(entry);
        }
        return log.size() == 2;
    });
    BOOST_TEST(log == Log({"live ffe3 down", "release all"}), boost::test_tools::per_element());
    BOOST_TEST(control()["held"] == true);
}

BOOST_AUTO_TEST_CASE(a_server_that_stops_lets_go_of_a_persons_keys) {
    take();
    Viewer viewer(view_link(dana, "interactive"));
    viewer.key('a', true);
    deliver(viewer);
    listener.reset();
    BOOST_TEST(vm->take_log() == Log({"live 61 down", "release all"}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_flood_of_keys_into_a_stalled_guest_arrives_whole_and_before_the_release) {
    Viewer viewer(view_link(dana, "interactive"));
    take();
    vm->hang.close();
    viewer.type(std::string(1500, 'k'));
    eventually("the queue to fill", [&] {
        return service->registry.find(screens::Scope::whole_server(), id)->turns.length() > 1000;
    });
    vm->hang.open();
    viewer.refresh();
    release();
    BOOST_TEST(vm->take_log().size() == 3000U);
}

BOOST_AUTO_TEST_CASE(a_viewer_that_reads_nothing_holds_up_nobody_and_skips_what_it_missed) {
    Viewer slow(view_link(screen), {encoding::raw});
    Viewer quick(view_link(screen));
    for (int level = 50; level <= 70; ++level) {
        slow.send(std::string("\3\0\0\0\0\0\7\x80\4\x38", 10));
        vm->paint(level);
        await_grey(quick, level);
        shot();
    }
    const std::size_t frame = std::exchange(slow.bytes_received, 0);
    await_grey(slow, 70);
    BOOST_TEST(slow.bytes_received < 6 * frame);
}

BOOST_AUTO_TEST_CASE(a_screen_has_20_views_at_most_and_keys_cannot_keep_a_person_out) {
    vm->paint(40, {640, 480});
    std::list<Viewer> viewers;
    for (int i = 0; i < 20; ++i) {
        viewers.emplace_back(view_link(screen));
    }
    const std::string one_more = view_link(screen);
    BOOST_TEST(Viewer::try_open(one_more) == "429 RATE_LIMITED");
    const Viewer person(view_link(dana, "interactive"));
    BOOST_TEST(viewers.front().await_close() == 4004);
    BOOST_TEST(screen.get("").ok()["viewers"] == 20);
    viewers.pop_back();
    eventually("room for the refused link", [&] { return Viewer::try_open(one_more) == "101"; });
}

BOOST_AUTO_TEST_CASE(a_preview_a_check_or_another_site_does_not_use_a_link_up) {
    const std::string url = view_link(screen);
    const std::string ticket = url.substr(url.find("vt_"));
    Client anyone = screen.with_key("");
    BOOST_TEST(cli::HttpClient().send({"GET", url}).status == 200);
    BOOST_TEST(anyone.post("/viewer/check", Json::object({{"ticket", ticket}})).ok()["mode"] == "view");
    BOOST_TEST(anyone.get("/viewer", {{"Sec-WebSocket-Protocol", "kubi.v1, " + ticket}}).status == 400);
    BOOST_TEST(screen.get("/viewer").outcome() == "401 UNAUTHENTICATED");
    BOOST_TEST(Viewer::try_open(url, {{"Origin", "https://elsewhere.example"}}) == "403 CSRF_REJECTED");
    std::string other_screen = url;
    BOOST_TEST(Viewer::try_open(other_screen.replace(url.find(id), id.size(), create())) ==
               "401 UNAUTHENTICATED unknown");
    BOOST_TEST(Viewer::try_open(url, {{"Origin", dana.usual_headers().at("Origin")}}) == "101");
    BOOST_TEST(
        anyone.post("/viewer/check", Json::object({{"ticket", ticket}})).error()["details"]["reason"] ==
        "used");
}

BOOST_AUTO_TEST_CASE(a_view_ends_with_its_session_its_screen_or_a_broken_message) {
    Viewer of_person(view_link(dana, "interactive"));
    Viewer broken(view_link(screen));
    Viewer of_key(view_link(screen));
    BOOST_TEST(dana.del("/v1/session").status == 204);
    BOOST_TEST(of_person.await_close() == 4002);
    broken.send("\x63");
    BOOST_TEST(broken.await_close() == 1002);
    screen.finish(screen.post("/stop"));
    BOOST_TEST(of_key.await_close() == 4003);
    BOOST_TEST(screen.post("/viewer").outcome() == "409 SCREEN_NOT_RUNNING");
}

BOOST_AUTO_TEST_SUITE_END()
