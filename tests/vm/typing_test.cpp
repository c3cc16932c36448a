#include "tests/vm/probe.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

const std::string no_key_text = repeated("Ñu Žena 東京 🙂", 20);
const std::string key_map_digest = "xkbcomp -w 0 $DISPLAY - | md5sum";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(typing, ProbedScreen)

BOOST_AUTO_TEST_CASE(symbols_and_text_that_looks_like_code_arrive_literally) {
    open_editor();
    for (const std::string& text :
         {characters_from(' ', 95), std::string("<b>1<2</b>"), std::string("--help"),
          std::string(R"x(-n "a" 'b' $HOME $(echo x) C:\new)x")}) {
        type(text);
        BOOST_TEST(received()["text"] == text);
    }
    type("a\r\nb\nc\rd\te");
    BOOST_TEST(received()["text"] == "a\nb\nc\nd\te");
}

BOOST_AUTO_TEST_CASE(characters_with_no_key_arrive_and_leave_the_key_map_and_clipboard_alone) {
    open_editor();
    screen.put("/clipboard", R"({"text": "kept"})").ok();
    const std::string key_map = sh(key_map_digest);
    type(no_key_text);
    BOOST_TEST(received()["text"] == no_key_text);
    // More than there are spare keys, so that each is borrowed several times.
    const std::string many = characters_from(0x4e00, 250);
    type(many);
    BOOST_TEST(received()["text"] == many);
    BOOST_TEST(sh(key_map_digest) == key_map);
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == "kept");
}

BOOST_AUTO_TEST_CASE(an_application_that_falls_behind_still_reads_borrowed_keys_right, *slow) {
    open_editor();
    const std::string text = characters_from(0x5000, 100);
    const std::string pid = sh("xdotool getactivewindow getwindowpid");
    sh("kill -STOP " + pid);
    // The keys are not borrowed again while the application has yet to read them.
    const Json cut_short = screen.post("/type", Json::object({{"text", text}})).ok()["results"].at(0);
    BOOST_TEST(cut_short["status"] == "failed");
    const auto typed = static_cast<int>(cut_short["typed_chars"].as_int());
    BOOST_TEST_REQUIRE((typed > 0 && typed < 100));
    sh("kill -CONT " + pid);
    type(characters_from(0x5000 + typed, 100 - typed));
    BOOST_TEST(received()["text"] == text);
}

BOOST_AUTO_TEST_CASE(a_terminal_takes_typed_and_pasted_text) {
    const std::string command =
        launch("xfce4-terminal --disable-server -T Reader -x sh -c 'cat >/tmp/typed'");
    await_window("Reader");
    type("Grüße, $HOME 東京 🙂\n");
    type("pasted 你好\n", "paste");
    press("ctrl+d");
    eventually("the terminal to close",
               [&] { return screen.get("/exec/" + command + "?wait_s=25").ok()["status"] != "running"; });
    BOOST_TEST(download("/tmp/typed") == "Grüße, $HOME 東京 🙂\npasted 你好\n");
}

BOOST_AUTO_TEST_CASE(a_busy_guest_loses_and_repeats_nothing, *slow) {
    // An editor would lay the line out again for each key, and take minutes over it.
    launch("exec xfce4-terminal --disable-server -T Reader -x sh -c 'cat >/tmp/busy'");
    await_window("Reader");
    make_busy();
    const std::string text = repeated("QRS0 tuv1 ", 200);
    const Json reply = screen.post("/type", Json::object({{"text", text}, {"enter", true}})).ok();
    BOOST_TEST(reply["results"].at(0)["typed_chars"] == 2000);
    eventually("the line", [&] { return download("/tmp/busy").ends_with('\n'); });
    BOOST_TEST(download("/tmp/busy") == text + "\n");
    BOOST_TEST(held_down() == "");
}

BOOST_AUTO_TEST_CASE(text_and_chords_go_by_meaning_on_other_layouts) {
    open_editor();
    sh("setxkbmap de");
    const std::string key_map = sh(key_map_digest);
    type("@ ~x^ zy `ä€");
    BOOST_TEST(received()["text"] == "@ ~x^ zy `ä€");
    BOOST_TEST(sh(key_map_digest) == key_map);

    sh("setxkbmap us,ru");
    press("ISO_Next_Group");
    type("gone");
    press("ctrl+a");
    type("Привет, world");
    BOOST_TEST(received()["text"] == "Привет, world");

    sh("setxkbmap de");
    open_probe();
    press("ctrl+z");
    BOOST_TEST(received()["keys"] == Json::array({"ctrl+z"}));
}

BOOST_AUTO_TEST_CASE(caps_lock_and_held_modifiers_do_not_change_text_and_stay_as_they_were) {
    open_editor();
    press("CapsLock");
    type("aB é1");
    press("c");
    press("CapsLock");
    BOOST_TEST(received()["text"] == "aB é1C");

    act(R"([{"type": "key_down", "keys": "ctrl"}, {"type": "type", "text": "was"}])");
    BOOST_TEST(held_down() == "key[37]\n");
    act(R"([{"type": "key_up", "keys": "ctrl"}])");
    BOOST_TEST(received()["text"] == "was");
}

BOOST_AUTO_TEST_CASE(the_longest_text_is_pasted_whole) {
    open_editor();
    const std::string text = repeated("pasted é\n", 11'111) + "!";
    type(text, "paste");
    BOOST_TEST((received()["text"] == text));
}

BOOST_AUTO_TEST_SUITE_END()
