#include "tests/vm/probe.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

Json click_at(Point at, int count = 1) {
    return Json::object({{"type", "click"}, {"x", at.x}, {"y", at.y}, {"count", count}});
}

/// The places of the probe's button events of one kind, such as "press 1".
std::vector<Point> places_of(const Json& report, const std::string& kind) {
    std::vector<Point> places;
    for (const Json& event : report["buttons"].items()) {
        if (const std::string text = event.as_string(); text.starts_with(kind + " at ")) {
            const auto place = split(text.substr(kind.size() + 4), ',');
            places.push_back({std::stoi(place.at(0)), std::stoi(place.at(1))});
        }
    }
    return places;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(pointing, ProbedScreen)

BOOST_AUTO_TEST_CASE(clicks_land_on_their_pixel_also_after_a_program_has_warped_the_pointer) {
    open_probe();
    std::vector<Point> points{{0, 0}, {1919, 0}, {0, 1079}, {1919, 1079}, {1, 1}, {1918, 1078}, {777, 333}};
    act(Json::array_of(points, [](Point at) { return click_at(at); }));
    sh("xdotool mousemove 50 60");
    BOOST_TEST(act(R"([{"type": "cursor_position"}])")["results"].at(0)["cursor"] == Json::array({50, 60}));
    points.push_back(points.back());
    act(Json::array({click_at(points.back())}));
    BOOST_TEST((places_of(received(), "press 1") == points));
}

BOOST_AUTO_TEST_CASE(small_targets_found_in_a_scaled_screenshot_are_hit) {
    open_probe();
    const Pixels picture = decode_image(screen.get("/screenshot/image?cursor=false").body);
    for (const bool right : {false, true}) {
        for (const bool bottom : {false, true}) {
            // The innermost pixel that shows the target, which is the easiest to miss.
            const auto diagonal = [&](int step) {
                return Point{right ? picture.size.width - 1 - step : step,
                             bottom ? picture.size.height - 1 - step : step};
            };
            int steps = 0;
            while (picture.at(diagonal(steps)) == 0xff00ff) {
                ++steps;
            }
            BOOST_TEST_REQUIRE(steps > 0);
            const Point target = diagonal(steps - 1);
            screen.post("/click", Json::object({{"x", target.x}, {"y", target.y}})).ok();
            const Point hit = places_of(received(), "press 1").at(0);
            BOOST_TEST((right ? 1919 - hit.x : hit.x) < 6);
            BOOST_TEST((bottom ? 1079 - hit.y : hit.y) < 6);
        }
    }
}

BOOST_AUTO_TEST_CASE(clicks_land_on_their_pixel_after_the_guest_changes_resolution) {
    sh("xrandr -s 1024x768");
    open_probe();
    const std::vector<Point> points{{0, 0}, {1023, 767}, {511, 300}};
    const Json clicks = Json::array_of(points, [](Point at) { return click_at(at); });
    screen.post("/actions", Json::object({{"space", Json::array({1024, 768})}, {"actions", clicks}})).ok();
    BOOST_TEST((places_of(received(), "press 1") == points));
}

BOOST_AUTO_TEST_CASE(each_button_count_and_modifier_arrives_and_quick_clicks_are_all_seen) {
    // So that a triple click does not depend on how much processor time the host has for the guest.
    sh("xfconf-query -c xsettings -p /Net/DoubleClickTime -n -t int -s 5000");
    open_probe();
    act(R"([{"type": "click", "x": 100, "y": 100, "button": "right"}, {"type": "click", "button": "middle"},
            {"type": "click", "button": "back"}, {"type": "click", "button": "forward", "modifiers": ["ctrl"]},
            {"type": "mouse_down"}, {"type": "mouse_up", "x": 200, "y": 100}])");
    BOOST_TEST(received()["buttons"] ==
               Json::array({"press 3 at 100,100", "release 3 at 100,100", "press 2 at 100,100",
                            "release 2 at 100,100", "press 8 at 100,100", "release 8 at 100,100",
                            "ctrl+press 9 at 100,100", "ctrl+release 9 at 100,100", "press 1 at 100,100",
                            "release 1 at 200,100"}));
    act(Json::array({click_at({300, 300}, 3)}));
    BOOST_TEST(places_of(received(), "triple 1").size() == 1);
    for (int i = 0; i < 30; ++i) {
        screen.post("/click", R"({"x": 400, "y": 400})").ok();
    }
    BOOST_TEST(places_of(received(), "release 1").size() == 30);
}

BOOST_AUTO_TEST_CASE(a_busy_guest_sees_every_double_click, *slow) {
    open_probe();
    make_busy();
    for (int i = 0; i < 20; ++i) {
        // Each is in another place than the one before, so that they do not join into a triple click.
        act(Json::array({click_at({600 + i % 2 * 200, 400}, 2)}));
    }
    const Json report = received();
    BOOST_TEST(places_of(report, "double 1").size() == 20);
    BOOST_TEST(places_of(report, "press 1").size() == 40);
}

BOOST_AUTO_TEST_CASE(every_notch_of_both_wheels_is_counted) {
    open_probe();
    for (int i = 0; i < 10; ++i) {
        screen.post("/scroll", R"({"x": 500, "y": 400, "dy": 3})").ok();
    }
    BOOST_TEST(received()["wheel"] == Json::array({0, 30}));
    screen.post("/scroll", R"({"x": 500, "y": 400, "dx": 2})").ok();
    BOOST_TEST(received()["wheel"] == Json::array({2, 0}));
    screen.post("/scroll", R"({"x": 500, "y": 400, "dx": -20, "dy": -30})").ok();
    BOOST_TEST(received()["wheel"] == Json::array({-20, -30}));

    // A guest that stands still at the wrong moment loses what the PS/2 mouse sends, so none may go that way.
    sh("xinput disable 'ImExPS/2 Generic Explorer Mouse'");
    sh("xdotool mousemove 50 60");
    BOOST_TEST(act(R"([{"type": "scroll", "dx": 3}, {"type": "cursor_position"}])")["results"].at(
                   1)["cursor"] == Json::array({50, 60}));
    BOOST_TEST(received()["wheel"] == Json::array({3, 0}));

    // Without the helper it is the only way. GTK spends the first notch from a device on learning its
    // position.
    const auto await_health = [&](const std::string& health) {
        eventually("input to be " + health, [&] { return screen.get("").ok()["health"]["input"] == health; });
    };
    sh("xinput enable 'ImExPS/2 Generic Explorer Mouse'; kill -STOP $(pidof screenhost-desktop)");
    await_health("degraded");
    screen.post("/scroll", R"({"dx": 5})").ok();
    sh("kill -CONT $(pidof screenhost-desktop)");
    await_health("ok");
    BOOST_TEST(received()["wheel"] == Json::array({4, 0}));
}

BOOST_AUTO_TEST_CASE(a_file_dragged_onto_a_folder_with_ctrl_is_copied) {
    sh("mkdir -p /tmp/dragging/folder && echo dragged >/tmp/dragging/note.txt");
    launch("thunar /tmp/dragging");
    await_window("dragging");
    sh("wmctrl -r dragging -e 0,100,100,-1,-1");
    const Point folder{312, 236};
    const Point file{386, 230};
    eventually("the folder's icon", [&] { return colour_distance(look().at(folder), 0xe9cf9f) < 30; });
    const Json path = Json::array({Json::array({file.x, file.y}), Json::array({folder.x, folder.y})});
    act(Json::array(
        {Json::object({{"type", "move"}, {"x", 1500}, {"y", 900}}),
         Json::object({{"type", "drag"}, {"path", path}, {"modifiers", Json::array({"ctrl"})}})}));
    eventually("the copy", [&] { return sh("cat /tmp/dragging/folder/* || true") == "dragged\n"; });
    BOOST_TEST(download("/tmp/dragging/note.txt") == "dragged\n");
    BOOST_TEST(held_down() == "");
}

BOOST_AUTO_TEST_CASE(a_drag_selects_text_as_a_mouse_does_and_a_finger_does_not) {
    open_editor();
    type("one\ntwo\nthree");
    act(R"([{"type": "settle"}, {"type": "drag", "path": [[600, 400], [0, 2]]}])");
    type("replaced");
    BOOST_TEST(received()["text"] == "replaced");
}

BOOST_AUTO_TEST_SUITE_END()
