// A model's whole turn, on POST /screens/{screen_id}/turn.

#include <fmt/format.h>

#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

Json claude_call(const std::string& id, const std::string& input) {
    return Json::object(
        {{"type", "tool_use"}, {"id", id}, {"name", "computer"}, {"input", Json::parse(input)}});
}

Json claude_types(const std::string& text) {
    return claude_call(text, fmt::format(R"({{"action": "type", "text": "{}"}})", text));
}

Json openai_call(const std::string& id, const std::string& action) {
    return Json::object(
        {{"type", "computer_call"}, {"call_id", id}, {"actions", Json::array({Json::parse(action)})}});
}

struct WithTurns : PeopleRig {
    Response send(const char* vendor, const Json& items, const Json& next = {}, const std::string& query = "",
                  const Headers& headers = {}) {
        return screen.post("/turn" + query,
                           Json::object({{"vendor", vendor}, {"items", items}, {"next", next}}), headers);
    }

    /// Sends the turn until it has ended or is refused, as the clients do. Returns the last reply, with the
    /// results of all.
    Json run(const char* vendor, const Json& items, Json next = {}, std::string query = "") {
        Json results = Json::array();
        for (;; query.clear()) {
            Json reply = send(vendor, items, next, query).json();
            for (const Json& result : reply["results"].items()) {
                results.push(result);
            }
            next = reply["next"];
            if (next.is_null() || reply.has("error")) {
                return reply.set("results", results);
            }
        }
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(turns, WithTurns)

BOOST_AUTO_TEST_CASE(only_computer_calls_run_and_each_is_a_row_of_history) {
    const Json results = run(
        "anthropic",
        Json::array({Json::object({{"type", "text"}, {"text", "I have seen " + api.key()}}),
                     claude_types("a"), Json::object({{"type", "tool_use"}, {"id", "b"}, {"name", "bash"}}),
                     claude_call("c", R"({"action": "left_click", "coordinate": [640, 360]})")}))["results"];
    BOOST_TEST_REQUIRE(results.size() == 2U);
    BOOST_TEST(results.at(0)["tool_use_id"] == "a");
    BOOST_TEST(results.at(1)["content"].at(0)["source"]["data"].as_string().starts_with("iVBOR"));
    BOOST_TEST(vm->take_log() == Log({"type a", "click 960,540"}));
    const Json row = last_history();
    BOOST_TEST(row["summary"] == "click (640, 360)");
    BOOST_TEST(
        row["vendor_call"] ==
        Json::parse(R"({"vendor": "anthropic", "paths": [[[640, 360]]], "space": null, "zooms": false})"));

    const Json parts =
        Json::parse(R"([{"text": "Next."}, {"functionCall": {"name": "click_at", "args": {"x": 5, "y": 6}}},
                                       {"name": "fly"}, {"name": "take_screenshot"}])");
    const Json answers = run("gemini", parts)["results"];
    BOOST_TEST_REQUIRE(answers.size() == 3U);
    BOOST_TEST(answers.at(1)["functionResponse"]["response"].has("error"));
    BOOST_TEST(send("anthropic", Json::array({claude_types(api.key())})).outcome() == "422 SECRET_BLOCKED");
    Client reader = api.with_key(make_key({store::Permission::Read})).on(id);
    BOOST_TEST(reader.post("/turn").status == 403);
    BOOST_TEST(last_history()["operation"] == "runTurn");
    BOOST_TEST(send("claude", Json::array()).error()["details"]["field"] == "vendor");
}

BOOST_AUTO_TEST_CASE(after_a_failure_the_later_calls_are_answered_but_not_run) {
    const Json claude =
        run("anthropic", Json::array({claude_call("a", R"({"action": "fly"})"), claude_types("b")}));
    BOOST_TEST(claude["results"].at(1)["content"] ==
               "Not executed: an earlier computer action in this turn failed.");

    const Json openai =
        run("openai", Json::array({openai_call("a", R"({"type": "keypress", "keys": ["NOKEY"]})"),
                                   openai_call("b", R"({"type": "type", "text": "b"})")}))["results"];
    BOOST_TEST_REQUIRE(openai.size() == 3U);
    for (const std::size_t index : {0, 1}) {
        BOOST_TEST(
            openai.at(index)["output"]["image_url"].as_string().starts_with("data:image/png;base64,iVBOR"));
    }
    const std::string message = openai.at(2)["content"].as_string();
    BOOST_TEST(message.starts_with("The computer call a failed: "), message);
    BOOST_TEST(message.ends_with("\nThe computer call b was not run."), message);
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(a_call_that_cannot_be_answered_keeps_the_results_before_it) {
    const Json refused =
        run("openai", Json::array({openai_call("a", R"({"type": "type", "text": "a"})"),
                                   openai_call("b", R"({"type": "wait"})").erase("call_id")}));
    BOOST_TEST(refused["error"]["details"]["field"] == "call_id");
    BOOST_TEST((refused["results"].size() == 1 && refused["next"]["index"] == 1));
}

BOOST_AUTO_TEST_CASE(a_long_turn_goes_on_in_further_requests_and_no_call_runs_twice) {
    Json items = Json::array();
    Log expected;
    for (const char* text : {"a", "b", "c", "d", "e", "f"}) {
        items.push(claude_types(text));
        expected.push_back(std::string("type ") + text);
    }
    // The first reply is lost, so the request is sent again.
    send("anthropic", items, {}, "", {{"Idempotency-Key", "turn"}}).ok();
    const Json first = send("anthropic", items, {}, "", {{"Idempotency-Key", "turn"}}).ok();
    BOOST_TEST(first["results"].size() <= 4U);
    BOOST_TEST(first["results"].size() + run("anthropic", items, first["next"])["results"].size() == 6U);
    BOOST_TEST(run("anthropic", items, first["next"])["next"].is_null());
    BOOST_TEST(vm->take_log() == expected);
}

BOOST_AUTO_TEST_CASE(a_person_agrees_to_one_safety_check_at_a_time) {
    const auto checked = [](const std::string& text) {
        return openai_call(text, fmt::format(R"({{"type": "type", "text": "{}"}})", text))
            .set("pending_safety_checks", Json::array({Json::object({{"id", "s"}})}));
    };
    const Json items =
        Json::array({openai_call("a", R"({"type": "type", "text": "a"})"), checked("b"), checked("c")});
    const Json first = run("openai", items);
    BOOST_TEST(first["error"]["details"]["field"] == "confirmed");
    BOOST_TEST((first["results"].size() == 1 && first["next"]["index"] == 1));
    const Json second = run("openai", items, first["next"], "?confirmed=true");
    BOOST_TEST((second["results"].size() == 1 && second["next"]["index"] == 2 && second.has("error")));
    BOOST_TEST(vm->take_log() == Log({"type a", "type b"}));
}

BOOST_AUTO_TEST_CASE(a_take_over_ends_the_turn) {
    const Json items = Json::array({claude_types("ab"), claude_types("c")});
    vm->typing.close();
    auto turn = std::async(std::launch::async, [&] { return send("anthropic", items); });
    eventually("the typing to begin", [&] { return vm->typing.waiting() == 1; });
    take();
    const Response refused = turn.get();
    BOOST_TEST(refused.outcome() == "409 CONTROL_HELD");
    BOOST_TEST(refused.json()["results"].size() == 0U);
    vm->typing.open();
    BOOST_TEST(send("anthropic", items).outcome() == "409 CONTROL_HELD");
    const Log log = vm->take_log();
    BOOST_TEST(std::ranges::count(log, "type c") == 0);
}

BOOST_AUTO_TEST_SUITE_END()
