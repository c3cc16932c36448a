#include <future>

#include "tests/vm/probe.hpp"
#include "tests/vm/read_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// The value in one reading of the tree.
Json value_in(const Json& tree, const std::string& name) {
    for (const Json& element : tree["elements"].items()) {
        if (element["name"] == name && !element["id"].is_null()) {
            return element["value"];
        }
    }
    return tree["truncated"];
}

Json paste_text(Client& screen, const std::string& text) {
    const Response reply = screen.post("/type", Json::object({{"text", text}, {"via", "paste"}}));
    const Json result = reply.ok()["results"].at(0);
    return result.has("error") ? result["error"]["code"] : result["status"];
}

/// With tests/guest/held_site.py running beside the browser.
struct OnHeldSite : InBrowser {
    OnHeldSite() {
        install("field.html");
        launch("exec " + install("held_site.py"));
        sh("until curl -s localhost:8001/up >/dev/null; do sleep 0.2; done");
    }

    /// Makes the site's requests, such as "slow/page?hold", one after another.
    void steer(const std::vector<std::string>& requests) {
        sh(fmt::format("curl -sSf 'localhost:8001/{{{}}}'", fmt::join(requests, ",")));
    }

    /// One batch, which goes to the page by the address bar, clicks its field and types.
    static Json visit_and_type(Client client, const std::string& name) {
        return client
            .post("/actions", R"({"actions": [{"type": "key", "keys": "ctrl+l"},
                {"type": "type", "enter": true, "text": "localhost:8001/)" +
                                  name + R"(/page"},
                {"type": "click", "x": 640, "y": 400}, {"type": "type", "text": "in time"}]})")
            .ok();
    }

    void open_field() {
        screen
            .post("/page",
                  R"({"op": "navigate", "url": "http://localhost:8001/field/page", "read_after": false})")
            .ok();
        screen.post("/click", R"({"x": 640, "y": 400})").ok();
    }

    Json page_text() { return screen.post("/page", R"({"op": "read"})").ok()["text"]; }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(pending_input)

BOOST_FIXTURE_TEST_CASE(a_read_has_all_earlier_input_or_says_that_the_application_is_behind, ReadScreen,
                        *slow) {
    launch("exec " + install("widgets.py"));
    await_window("Widgets");
    on("click", "City");
    const std::string text = repeated("read at once ", 8);
    BOOST_TEST(!screen.post("/type", Json::object({{"text", text}})).ok().has("input_pending"));
    BOOST_TEST(value_in(tree(), "City") == text);

    const std::string pid = sh("xdotool getactivewindow getwindowpid");
    sh("kill -STOP " + pid);
    const Json late = act(R"([{"type": "type", "text": "late"}, {"type": "key", "keys": "ctrl+a"},
                              {"type": "key", "keys": "ctrl+c"}])");
    BOOST_TEST(late["input_pending"] == true);
    BOOST_TEST(screen.get("/accessibility?budget_ms=500").ok()["truncated"]["reason"] == "input_pending");
    BOOST_TEST(screen.get("/clipboard").outcome() == "503 SCREEN_UNAVAILABLE");
    BOOST_TEST(screen.get("/screenshot?settle=true&size=64x36").ok()["settled"] == false);

    sh("kill -CONT " + pid);
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == text + "late");
    BOOST_TEST(value_in(tree(), "City") == text + "late");
}

BOOST_FIXTURE_TEST_CASE(a_paste_that_only_a_clipboard_manager_fetches_is_not_ok, ProbedScreen) {
    open_probe();
    launch("while :; do xclip -o -selection clipboard >>/tmp/fetched; sleep 1; done");
    BOOST_TEST(paste_text(screen, "nowhere") == "OUTCOME_UNKNOWN");
    sh("until grep -q nowhere /tmp/fetched; do sleep 0.2; done");
    BOOST_TEST(received()["keys"] == Json::array({"ctrl+v"}));
}

BOOST_FIXTURE_TEST_CASE(input_waits_for_a_page_that_is_loading_and_is_refused_if_it_never_comes, OnHeldSite,
                        *slow) {
    steer({"stuck/style?hold", "slow/page?hold", "slow/style?hold"});
    const Json results = visit_and_type(screen, "stuck")["results"];
    BOOST_TEST(results.at(2)["error"]["code"] == "STALE_OBSERVATION", results.dump());
    BOOST_TEST(results.at(3)["status"] == "not_executed");
    // The browser can still be told to give up.
    steer({"stuck/style?await"});
    BOOST_TEST(act(R"([{"type": "key", "keys": "alt+Left"}])")["input_pending"] == true);
    await(R"({"window_title": "Order"})");

    // This comes second, since the address bar's first use can take up most of the server's patience.
    auto batch = std::async(std::launch::async, visit_and_type, screen, "slow");
    steer({"slow/page?await", "slow/page?release", "slow/style?await", "slow/style?release"});
    const Json waited = batch.get();
    BOOST_TEST(waited["status"] == "completed", waited.dump());
    BOOST_TEST(value_in(tree("query=Notes"), "Notes") == "in time");
}

BOOST_FIXTURE_TEST_CASE(a_paste_into_a_blocked_page_is_not_ok_and_a_dialog_holds_up_no_input, OnHeldSite,
                        *slow) {
    open_field();
    BOOST_TEST(paste_text(screen, "pasted ✓") == "ok");
    BOOST_TEST(has_text(page_text(), R"("Notes" = "pasted ✓")"));

    act(R"([{"type": "key", "keys": "F9"}])");
    BOOST_TEST(paste_text(screen, "behind a dialog") == "OUTCOME_UNKNOWN");
    BOOST_TEST(!act(R"([{"type": "key", "keys": "Escape"}])").has("input_pending"));
    await(R"({"window_title": "Declined"})");

    steer({"field/errand?hold"});
    act(R"([{"type": "key", "keys": "F8"}])");
    BOOST_TEST(paste_text(screen, "too late") == "OUTCOME_UNKNOWN");
    steer({"field/errand?await", "field/errand?release"});
}

BOOST_FIXTURE_TEST_CASE(a_tab_that_loads_in_the_background_holds_up_no_input, OnHeldSite, *slow) {
    open_field();
    steer({"behind/page?hold"});
    const Json link = element("Other page")["id"];
    act(Json::array({Json::object({{"type", "click"}, {"element", link}, {"button", "middle"}})}));
    steer({"behind/page?await"});
    const Json typed =
        act(R"([{"type": "click", "x": 640, "y": 400}, {"type": "type", "text": "in front"}])");
    BOOST_TEST(!typed.has("input_pending"));
    BOOST_TEST(value_in(tree("query=Notes"), "Notes") == "in front");
}

BOOST_FIXTURE_TEST_CASE(characters_with_no_key_arrive_in_a_page_before_it_is_read, OnHeldSite, *slow) {
    open_field();
    std::vector<std::string> texts;
    // The first key after each change of the map is the one at risk.
    for (char32_t character = 0xe0; character < 0xe0 + 20; ++character) {
        texts.push_back(to_utf8(std::u32string(1, character)));
    }
    texts.insert(texts.end(), {repeated("Ñu Žena 東京 🙂", 8), characters_from(0x4e00, 100) + "!"});
    std::string all;
    for (const std::string& text : texts) {
        act(Json::array({Json::object({{"type", "type"}, {"text", text}})}));
        all += text;
    }
    BOOST_TEST(has_text(page_text(), R"("Notes" = ")" + all + '"'));
}

BOOST_AUTO_TEST_SUITE_END()
