#include "common/text.hpp"
#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct OverMcp : PeopleRig {
    static Json message(const std::string& method, const Json& parameters = Json::object()) {
        return Json::object({{"jsonrpc", "2.0"}, {"id", 0}, {"method", method}, {"params", parameters}});
    }

    static Json call(Client& client, const std::string& name, const std::string& arguments = "{}") {
        return client
            .post("/mcp", message("tools/call",
                                  Json::object({{"name", name}, {"arguments", Json::parse(arguments)}})))
            .ok()["result"];
    }

    /// The last text of the result.
    std::string said(const std::string& name, const std::string& arguments = "{}") {
        return call(api, name, arguments)["content"].items().back()["text"].as_string();
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(mcp, OverMcp)

BOOST_AUTO_TEST_CASE(both_eras_of_the_protocol_are_spoken) {
    BOOST_TEST(api.post("/mcp", message("initialize", Json::object({{"protocolVersion", "2025-03-26"}})))
                   .ok()["result"]["protocolVersion"] == "2025-03-26");
    BOOST_TEST(api.post("/mcp", R"({"jsonrpc": "2.0", "method": "notifications/initialized"})").status ==
               202);
    BOOST_TEST(
        api.post("/mcp", Json::array({message("ping"), message("nothing")})).ok().at(1)["error"]["code"] ==
        -32601);
    BOOST_TEST(api.post("/mcp", Json::array({message("tools/call"), message("tools/call")})).status == 400);
    BOOST_TEST(api.post("/mcp", "{").json()["error"]["code"] == -32700);
    BOOST_TEST(api.post("/mcp", message("ping"), {{"MCP-Protocol-Version", "1999-01-01"}}).status == 400);
    BOOST_TEST(api.post("/mcp", message("ping"), {{"Origin", "https://elsewhere.example"}}).outcome() ==
               "403 CSRF_REJECTED");
    BOOST_TEST(api.with_key("").post("/mcp", message("ping")).status == 401);
    BOOST_TEST(api.get("/mcp").status == 405);

    const Json stateless = message(
        "server/discover", Json::parse(R"({"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28",
                                                                                "io.modelcontextprotocol/clientCapabilities": {}}})"));
    BOOST_TEST(api.post("/mcp", stateless).json()["error"]["code"] == -32020);
    const Json found = api.post("/mcp", stateless,
                                {{"MCP-Protocol-Version", "2026-07-28"}, {"Mcp-Method", "server/discover"}})
                           .ok()["result"];
    BOOST_TEST((found["resultType"] == "complete" && found["supportedVersions"].at(0) == "2026-07-28"));
}

BOOST_AUTO_TEST_CASE(a_tool_is_its_rest_call_with_that_calls_permission_and_history) {
    const Json acted =
        call(api, "act", R"({"actions": [{"type": "click", "x": 640, "y": 360}], "tree": "after"})");
    BOOST_TEST(vm->take_log() == Log({"click 960,540"}));
    BOOST_TEST(acted["content"].at(2)["data"].as_string().starts_with("/9j/"));
    BOOST_TEST(last_history()["summary"] == "click (640, 360)");

    Client reader = api.with_key(make_key({store::Permission::Read}));
    BOOST_TEST(call(reader, "look", R"({"marks": true, "region": [0, 0, 640, 360]})")["isError"] == false);
    BOOST_TEST(call(reader, "exec", R"({"command": "x"})")["content"].at(0)["text"].as_string().starts_with(
        "PERMISSION_DENIED"));
    BOOST_TEST(said("look", R"({"zoom": 2})").starts_with("INVALID_ARGUMENT: 'zoom' is not a known field"));
    BOOST_TEST(
        said("exec", Json::object({{"command", "echo " + api.key()}}).dump()).starts_with("SECRET_BLOCKED"));
}

BOOST_AUTO_TEST_CASE(a_screen_is_named_unless_the_key_has_only_one) {
    const Json made = Json::parse(said("screens", R"({"action": "create", "name": "second"})"));
    BOOST_TEST(made["state"] == "running");
    BOOST_TEST(said("tree").starts_with("SCREEN_NOT_FOUND: There are several"));
    BOOST_TEST(call(api, "tree", R"({"screen": "Second"})")["isError"] == false);
    Client bound = api.with_key(make_key({store::Permission::Read}, {.screen_ids = std::set{id}}));
    BOOST_TEST(call(bound, "tree")["isError"] == false);
    BOOST_TEST(call(bound, "tree", R"({"screen": "second"})")["isError"] == true);
    BOOST_TEST(said("screens", R"({"action": "delete"})").starts_with("INVALID_ARGUMENT"));
    BOOST_TEST(said("screens", R"({"action": "delete", "screen": "second"})") == "It is being deleted.");
}

BOOST_AUTO_TEST_CASE(a_file_is_read_in_pieces_that_end_between_characters) {
    std::string text = "x";
    for (int i = 0; i < 30'000; ++i) {
        text += "東";
    }
    said("files", Json::object({{"action", "write"}, {"path", "a&b #1"}, {"content", text + "."}}).dump());
    BOOST_TEST((vm->file("a&b #1") == text + "."));
    BOOST_TEST(said("files", R"({"action": "read", "path": "a&b #1"})") ==
               "There is more, from offset 65536.");
    BOOST_TEST(said("files", R"({"action": "read", "path": "a&b #1", "offset": 1})") ==
               "There is more, from offset 65536.");
    BOOST_TEST((said("files", R"({"action": "read", "path": "a&b #1", "offset": 65536})") ==
                text.substr(65536) + "."));
    said("files", R"({"action": "write", "path": "raw", "content": "/wA=", "base64": true})");
    BOOST_TEST(said("files", R"({"action": "read", "path": "raw"})").starts_with("INVALID_ARGUMENT"));
    BOOST_TEST(said("files", R"({"action": "read", "path": "raw", "base64": true})") == "/wA=");
}

BOOST_AUTO_TEST_CASE(rule_5_a_hold_refuses_every_tool_that_sees_or_changes_the_desktop) {
    // A new tool must be put in one of these.
    const std::multimap<std::string, std::string> refused = {
        {"look", "{}"},
        {"tree", "{}"},
        {"act", R"({"actions": [{"type": "click"}]})"},
        {"exec", R"({"command": "x"})"},
        {"files", R"({"action": "list"})"},
        {"files", R"({"action": "read", "path": "x"})"},
        {"files", R"({"action": "write", "path": "x", "content": ""})"},
        {"screens", Json::object({{"action", "delete"}, {"screen", id}}).dump()}};
    const std::set<std::string> harmless = {"view_link", "wait_for_control"};
    for (const Json& tool : api.post("/mcp", message("tools/list")).ok()["result"]["tools"].items()) {
        BOOST_TEST(
            (refused.contains(tool["name"].as_string()) || harmless.contains(tool["name"].as_string())));
    }
    take();
    for (const auto& [name, arguments] : refused) {
        BOOST_TEST(
            said(name, arguments)
                .starts_with("CONTROL_HELD: A person has control of this screen. Call wait_for_control"),
            name);
    }
    BOOST_TEST(vm->take_log().empty());
    BOOST_TEST(said("view_link").find("#t=vt_") != std::string::npos);
    auto waiting =
        std::async(std::launch::async, [own = api]() mutable { return call(own, "wait_for_control"); });
    release();
    BOOST_TEST(waiting.get()["content"].at(0)["text"].as_string().starts_with(
        "A person took control, and has handed it back"));
}

BOOST_AUTO_TEST_SUITE_END()
