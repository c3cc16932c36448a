#include "tests/vm/fresh_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// With the default settings, a screen is a VM that the pool has prepared.
struct FromThePool : FreshScreen {
    FromThePool() : FreshScreen(once_the_pool_is_ready) {}

    static Json once_the_pool_is_ready() {
        shared_server().restart_with({"--pool", "1"});
        shared_server().await_pool();
        return fresh_screen_source();
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(first_steps, FromThePool)

BOOST_AUTO_TEST_CASE(a_sentence_typed_in_the_editor_is_saved_and_downloaded_unchanged) {
    const std::string sentence = "Grüße from 東京, привет 🙂";
    upload("note.txt", "");
    launch("mousepad --disable-server note.txt");
    await_window("note.txt");
    const Pixels empty = look();
    screen.post("/type", Json::object({{"text", sentence}})).ok();
    screen.post("/press", R"({"keys": "ctrl+s", "screenshot": "after"})").ok();
    eventually("the file to be saved", [&] { return !download("note.txt").empty(); });
    BOOST_TEST(download("note.txt") == sentence);
    BOOST_TEST(look().difference(empty).has_value());
}

BOOST_AUTO_TEST_SUITE_END()
