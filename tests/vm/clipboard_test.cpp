#include "tests/vm/probe.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(clipboard, ProbedScreen)

BOOST_AUTO_TEST_CASE(the_longest_text_goes_both_ways) {
    const std::string text = repeated("🙂", 100'000);
    screen.put("/clipboard", Json::object({{"text", text}})).ok();
    BOOST_TEST((sh("xclip -o -selection clipboard") == text));
    BOOST_TEST((screen.get("/clipboard").ok()["text"] == text));

    screen.put("/clipboard", R"({"text": ""})").ok();
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == "");
}

BOOST_AUTO_TEST_CASE(a_text_that_comes_in_pieces_is_read_up_to_the_limit) {
    // xclip sends anything above 1 MiB in pieces.
    upload("/tmp/copied", repeated("Grüße 你好\n", 200'000));
    launch("exec xclip -quiet -selection clipboard /tmp/copied");
    sh("until xclip -o -selection clipboard | cmp -s - /tmp/copied; do sleep 0.2; done");
    for (int round = 0; round < 2; ++round) {
        BOOST_TEST((screen.get("/clipboard").ok()["text"] == repeated("Grüße 你好\n", 11'111) + "G"));
    }
}

BOOST_AUTO_TEST_CASE(a_hung_owner_gives_an_error_and_holds_up_nothing_else, *slow) {
    open_editor();
    type("copied 東");
    press("ctrl+a");
    press("ctrl+c");
    received();
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == "copied 東");

    sh("kill -STOP $(xdotool getactivewindow getwindowpid)");
    BOOST_TEST(screen.get("/clipboard").outcome() == "503 SCREEN_UNAVAILABLE");
    screen.put("/clipboard", R"({"text": "new"})").ok();
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == "new");
}

BOOST_AUTO_TEST_SUITE_END()
