#include "tests/vm/watched_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

constexpr unsigned enter_key = 0xff0d;

void with_ctrl(Viewer& viewer, const std::string& keys) {
    viewer.key(keysym::ctrl, true);
    viewer.type(keys);
    viewer.key(keysym::ctrl, false);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(live_clipboard, WatchedScreen)

BOOST_AUTO_TEST_CASE(rule_13_what_a_person_cuts_and_selects_in_the_guest_is_gone_afterwards) {
    open_editor();
    Viewer viewer(view_link(dana, "interactive"));
    viewer.flush();
    take();
    viewer.type("hunter2");
    with_ctrl(viewer, "ax");
    // The page cannot have heard of the cut yet.
    viewer.say("paste 0\nan older text");
    viewer.type("!");
    with_ctrl(viewer, "a");
    BOOST_TEST(viewer.hear() == "copied 1");
    hand_back(viewer);
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == "");
    BOOST_TEST(sh("xclip -o -selection primary 2>/dev/null || true") == "");
    BOOST_TEST(received()["text"] == "hunter2!");
}

BOOST_AUTO_TEST_CASE(a_terminal_gets_each_paste_before_the_enter_behind_it) {
    launch("exec xfce4-terminal --disable-server -T Reader -x sh -c 'cat >/tmp/typed'");
    await_window("Reader");
    Viewer viewer(view_link(dana, "interactive"));
    viewer.flush();
    take();
    for (const char* paste : {"paste 0\nown", "paste 0\nown", "paste 0 plain\nown"}) {
        viewer.say(paste);
        viewer.tap(enter_key);
    }
    BOOST_TEST(viewer.flush().empty());
    // This call takes its turn behind the pastes.
    dana.put("/clipboard", R"({"text": ""})").ok();
    dana.post("/exec", R"({"command": "printf copied | xclip -quiet -selection clipboard", "wait_s": 0})")
        .ok();
    BOOST_TEST(viewer.hear() == "copied 1");
    viewer.say("paste 0\nown");
    viewer.tap(enter_key);
    hand_back(viewer);
    BOOST_TEST(sh("until [ $(wc -l </tmp/typed) -ge 4 ]; do sleep 0.2; done; cat /tmp/typed") ==
               "own\nown\nown\ncopied\n");
}

BOOST_AUTO_TEST_SUITE_END()
