#include <future>
#include <set>

#include "tests/vm/fresh_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// An editor with the keyboard, for several callers to type into.
struct SharedEditor : FreshScreen {
    SharedEditor() {
        upload("shared.txt", "");
        launch("mousepad --disable-server shared.txt");
        await_window("shared.txt");
    }

    std::string saved_text() {
        screen.post("/type", R"({"text": "."})").ok();
        screen.post("/press", R"({"keys": "ctrl+s"})").ok();
        std::string text;
        eventually("the file to be saved",
                   [&] { return (text = screen.get("/files?path=shared.txt").body).ends_with('.'); });
        text.pop_back();
        return text;
    }

    /// Waits until each of the calls is in the screen's line, or has been answered.
    void await_arrival(const std::vector<std::future<Response>>& calls) {
        eventually("the call to arrive", [&] {
            const auto unanswered = std::count_if(calls.begin(), calls.end(), [](const auto& call) {
                return call.wait_for(0s) != std::future_status::ready;
            });
            return api.get("/metrics")
                       .body.find("\nscreenhost_input_calls " + std::to_string(unanswered) + "\n") !=
                   std::string::npos;
        });
    }

    /// Starts typing slowly, and returns once that call has the screen's turn.
    Fd begin_slow_typing(const std::string& body, const std::string& headers = "") {
        const Json before = screen.get("").ok()["last_action_at"];
        Fd call = screen.open_raw("POST", "/type",
                                  headers + "Content-Length: " + std::to_string(body.size()) + "\r\n");
        write_all(call, body);
        eventually("typing to begin", [&] { return screen.get("").ok()["last_action_at"] != before; });
        return call;
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sharing, SharedEditor)

BOOST_AUTO_TEST_CASE(rules_14_and_15_eight_keys_type_at_once_in_order_of_arrival) {
    std::vector<Client> callers;
    callers.reserve(8);
    for (int i = 0; i < 8; ++i) {
        callers.push_back(screen.with_key(server.make_key("control")));
    }
    const auto text_of = [](std::size_t caller) { return std::string(60, static_cast<char>('a' + caller)); };

    // The first call types slowly, so that the others line up behind it.
    std::string expected;
    std::vector<std::future<Response>> replies;
    for (std::size_t i = 0; i < callers.size(); ++i) {
        const Json body = Json::object({{"text", text_of(i)}, {"delay_ms", i == 0 ? 30 : 0}});
        replies.push_back(
            std::async(std::launch::async, [&, i, body] { return callers[i].post("/type", body); }));
        expected += text_of(i);
        await_arrival(replies);
    }
    for (auto& reply : replies) {
        BOOST_TEST(reply.get().ok()["results"].at(0)["typed_chars"] == 60);
    }

    replies.clear();
    for (std::size_t i = 0; i < callers.size(); ++i) {
        replies.push_back(std::async(std::launch::async, [&, i] {
            return callers[i].post("/type", Json::object({{"text", text_of(i)}}));
        }));
    }
    for (auto& reply : replies) {
        BOOST_TEST(reply.get().ok()["status"] == "completed");
    }
    const std::string text = saved_text();
    BOOST_TEST_REQUIRE(text.size() == 2 * expected.size());
    BOOST_TEST(text.substr(0, expected.size()) == expected);
    std::multiset<std::string> together;
    for (std::size_t at = expected.size(); at < text.size(); at += 60) {
        together.insert(text.substr(at, 60));
    }
    for (std::size_t i = 0; i < callers.size(); ++i) {
        BOOST_TEST(together.count(text_of(i)) == 1U);
    }
}

BOOST_AUTO_TEST_CASE(a_call_never_runs_twice_even_if_the_server_is_killed_during_it, *slow) {
    const std::string seen = screen.get("/screenshot").ok()["screenshot_id"].as_string();
    screen.post("/type", R"({"text": "once "})", {{"Idempotency-Key", "done-" + seen}}).ok();
    const std::string body = Json::object({{"text", std::string(200, 'x')}, {"delay_ms", 100}}).dump();
    const Fd call = begin_slow_typing(body, "Idempotency-Key: cut-" + seen + "\r\n");
    server.kill();
    server.start();

    BOOST_TEST(screen.post("/type", R"({"text": "once "})", {{"Idempotency-Key", "done-" + seen}})
                   .header("Idempotent-Replayed") == "true");
    const Response repeat = screen.post("/type", body, {{"Idempotency-Key", "cut-" + seen}});
    BOOST_TEST(repeat.outcome() == "504 OUTCOME_UNKNOWN");
    BOOST_TEST(repeat.error()["outcome"] == "unknown");
    BOOST_TEST(screen.post("/click", Json::object({{"screenshot_id", seen}})).outcome() ==
               "409 STALE_OBSERVATION");
    const std::string text = saved_text();
    BOOST_TEST(text.substr(0, text.find_last_not_of('x') + 1) == "once ");
    BOOST_TEST(text.size() < 205U);

    const Json row = screen.get("/history?limit=100").ok()["data"];
    const std::vector<Json> rows = row.items();
    BOOST_TEST(
        std::any_of(rows.begin(), rows.end(), [&](const Json& one) { return one["screenshot_id"] == seen; }));
    BOOST_TEST(decode_image(screen.get("/screenshots/" + seen).body).size.width == 1280);
}

BOOST_AUTO_TEST_SUITE_END()
