#include "common/scope_guard.hpp"
#include "common/system/process.hpp"
#include "tests/vm/watched_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(live_view, WatchedScreen)

BOOST_AUTO_TEST_CASE(rule_1_a_view_follows_the_desktop_and_the_agents_pointer_pixel_for_pixel) {
    Viewer viewer(view_link(screen));
    Viewer raw(view_link(dana), {encoding::raw});
    open_probe();
    for (const int x : {300, 1500}) {
        act(Json::array(
            {Json::object({{"type", "move"}, {"x", x}, {"y", 400}}), Json::object({{"type", "settle"}})}));
        const Pixels expected = decode_image(screen.get("/screenshot/image?size=full").body);
        const Rect pointer = expected.difference(look()).value();
        BOOST_TEST((std::abs(pointer.x0 - x) < 12 && pointer.width() < 40));
        for (Viewer* one : {&viewer, &raw}) {
            one->await([&] { return !one->picture.difference(expected); });
        }
    }
    const Json status = screen.get("").ok();
    BOOST_TEST(status["viewers"] == 2);
    BOOST_TEST(status["health"]["viewer"] == "ok");
    BOOST_TEST(run_checked({"ss", "-Htlnp"}).find("pid=" + std::to_string(qemu_pid()) + ",") ==
               std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_view_follows_a_change_of_resolution) {
    Viewer viewer(view_link(screen));
    const ScopeGuard restore([&] {
        sh("xrandr -s 1920x1080");
        act(R"([{"type": "settle", "quiet_ms": 2000, "max_ms": 5000}])");
    });
    sh("xrandr -s 1024x768");
    viewer.await([&] { return viewer.picture.size == Size{1024, 768}; });
    viewer.await([&] { return viewer.picture.at({500, 400}) == look().at({500, 400}); });
}

BOOST_AUTO_TEST_CASE(rules_3_and_4_only_the_view_of_whoever_has_control_reaches_the_guest) {
    open_probe();
    screen.put("/clipboard", R"({"text": "as before"})").ok();
    Viewer link(view_link(screen));
    Viewer other([&] {
        Client sam = server.person("sam").on(id);
        return view_link(sam, "interactive");
    }());
    Viewer own(view_link(dana, "interactive"));
    const auto meddle = [](Viewer& viewer) {
        viewer.tap('x');
        viewer.pointer({50, 50}, 1);
        viewer.pointer({50, 50});
        viewer.cut_text("meddled");
        viewer.refresh();
    };
    meddle(own);
    take();
    meddle(link);
    meddle(other);
    own.key(keysym::ctrl, true);
    own.tap('k');
    for (const unsigned mask : {0, 4, 0}) {
        own.pointer({1919, 1079}, mask);
    }
    own.key(keysym::ctrl, false);
    hand_back(own);
    const Json seen = received();
    BOOST_TEST(seen["keys"] == Json::array({"ctrl+k"}));
    BOOST_TEST(seen["buttons"] == Json::array({"ctrl+press 3 at 1919,1079", "ctrl+release 3 at 1919,1079"}));
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == "as before");
}

BOOST_AUTO_TEST_CASE(a_persons_wheel_turns_both_ways) {
    open_probe();
    Viewer viewer(view_link(dana, "interactive"));
    take();
    for (const unsigned mask : {16, 16, 16, 16, 64, 64, 64}) {
        viewer.pointer({800, 500}, mask);
        viewer.pointer({800, 500});
    }
    hand_back(viewer);
    // GTK may take a wheel's first notch only as its starting place.
    const Json wheel = received()["wheel"];
    BOOST_TEST((wheel.at(0) == 2 || wheel.at(0) == 3), wheel);
    BOOST_TEST((wheel.at(1) == 3 || wheel.at(1) == 4), wheel);
}

BOOST_AUTO_TEST_CASE(a_persons_keyboard_is_exact_on_any_guest_layout) {
    open_editor();
    Viewer viewer(view_link(dana, "interactive"));
    for (const char* layout : {"us", "de"}) {
        sh(std::string("setxkbmap ") + layout);
        act(R"([{"type": "settle"}])");
        take();
        viewer.key(keysym::alt_gr, true);
        viewer.tap('@');
        viewer.key(keysym::alt_gr, false);
        viewer.key(keysym::shift, true);
        viewer.type("/Z");
        viewer.key(keysym::shift, false);
        viewer.tap(keysym::caps_lock);
        viewer.type("Y Grüße 你好 <a|b>");
        hand_back(viewer);
        BOOST_TEST(received()["text"] == "@/ZY Grüße 你好 <a|b>");
        BOOST_TEST(held_down() == "");
    }
}

BOOST_AUTO_TEST_CASE(a_burst_of_keys_into_a_busy_guest_loses_none, *slow) {
    open_editor();
    make_busy();
    Viewer viewer(view_link(dana, "interactive"));
    take();
    const std::string text = repeated("QRS0 tuv1 ", 12);
    viewer.type(text);
    hand_back(viewer);
    BOOST_TEST(received()["text"] == text);
}

BOOST_AUTO_TEST_CASE(a_modifier_does_not_stick_when_the_connection_is_cut_or_control_ends) {
    open_editor();
    for (const bool cut : {true, false}) {
        std::optional<Viewer> viewer(view_link(dana, "interactive"));
        take();
        viewer->key(keysym::ctrl, true);
        const auto ctrl_is_down = [&] {
            return shell(dana, "xinput query-state 'QEMU Virtio Keyboard'").find("=down") !=
                   std::string::npos;
        };
        eventually("Ctrl to go down", ctrl_is_down);
        if (cut) {
            viewer.reset();
            eventually("Ctrl to come up", std::not_fn(ctrl_is_down));
        }
        hand_back();
        BOOST_TEST(held_down() == "");
        type("was");
        BOOST_TEST(received()["text"] == "was");
    }
}

BOOST_AUTO_TEST_CASE(rule_13_a_persons_paste_arrives_and_is_gone_from_the_clipboard_afterwards) {
    open_editor();
    take();
    dana.post("/type", R"({"text": "Grüße 你好", "via": "paste"})").ok();
    BOOST_TEST(dana.get("/clipboard").ok()["text"] == "Grüße 你好");
    hand_back();
    BOOST_TEST(sh("xclip -o -selection clipboard 2>/dev/null || true") == "");
    BOOST_TEST(received()["text"] == "Grüße 你好");
}

BOOST_AUTO_TEST_SUITE_END()
