#include "tests/vm/probe.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(keys, ProbedScreen)

BOOST_AUTO_TEST_CASE(every_spelling_of_a_key_arrives_and_an_unknown_one_presses_nothing) {
    open_probe();
    for (const char* keys : {"enter", "Return", "ENTER", "ctrl+shift+Tab", "CTRL+S", "ctrl++", "A", "F13"}) {
        press(keys);
    }
    BOOST_TEST(screen.post("/press", R"({"keys": "ctrl+nokey"})").outcome() == "400 INVALID_ARGUMENT");
    BOOST_TEST(received()["keys"] == Json::array({"Return", "Return", "Return", "shift+ctrl+ISO_Left_Tab",
                                                  "ctrl+s", "shift+ctrl+plus", "shift+A", "F13"}));
    BOOST_TEST(held_down() == "");
}

BOOST_AUTO_TEST_CASE(a_key_stays_down_for_as_long_as_it_is_held) {
    open_probe();
    act(R"([{"type": "key_down", "keys": "shift"}, {"type": "key", "keys": "shift+a"}])");
    BOOST_TEST(held_down() == "key[50]\n");
    act(R"([{"type": "key", "keys": "b"}, {"type": "key_up", "keys": "shift"},
            {"type": "key", "keys": "c", "repeat": 2}])");
    BOOST_TEST(received()["keys"] == Json::array({"shift+A", "shift+B", "c", "c"}));

    act(R"([{"type": "key", "keys": "x", "hold_ms": 2000}])");
    BOOST_TEST(received()["keys"].size() > 1);
    BOOST_TEST(held_down() == "");
}

BOOST_AUTO_TEST_CASE(the_window_manager_gets_a_shortcut_right_after_keys_were_borrowed, *slow) {
    for (const int gap_ms : {0, 400}) {
        const std::string editor = launch("exec python3 " + install("probe.py") + " text");
        await_window("Probe");
        act(R"([{"type": "type", "text": "東京"}, {"type": "wait", "ms": )" + std::to_string(gap_ms + 1) +
            R"(}, {"type": "key", "keys": "alt+F4"}])");
        BOOST_TEST_REQUIRE(screen.get("/exec/" + editor + "?wait_s=25").ok()["status"] == "exited");
    }
}

BOOST_AUTO_TEST_CASE(what_a_killed_server_left_down_is_released_by_the_next, *slow) {
    act(R"([{"type": "key_down", "keys": "ctrl"}, {"type": "mouse_down", "x": 1500, "y": 700}])");
    BOOST_TEST(held_down() == "button[1]\nkey[37]\n");
    server.kill();
    server.start();
    eventually("the screen to be adopted", [&] { return screen.get("").ok()["health"]["exec"] == "ok"; });
    eventually("the releases", [&] { return held_down().empty(); });
    BOOST_TEST(held_down() == "");
}

BOOST_AUTO_TEST_CASE(input_goes_on_while_the_helper_is_stopped, *slow) {
    const auto await_health = [&](const std::string& health) {
        eventually("input to be " + health, [&] { return screen.get("").ok()["health"]["input"] == health; });
    };
    const std::string helper = sh("pidof screenhost-desktop");
    open_editor();
    sh("kill -STOP " + helper);
    act(R"([{"type": "click", "x": 900, "y": 500}])");
    type("Plain <text> 123");
    await_health("degraded");

    const Response refused = screen.post("/type", R"({"text": "a東"})");
    BOOST_TEST(refused.body.find("no key for '東'") != std::string::npos);
    BOOST_TEST(screen.get("/clipboard").outcome() == "503 SCREEN_UNAVAILABLE");
    BOOST_TEST(received()["text"] == "Plain <text> 123");

    sh("kill -CONT " + helper);
    await_health("ok");
    type("東");
    BOOST_TEST(received()["text"] == "東");
}

BOOST_AUTO_TEST_SUITE_END()
