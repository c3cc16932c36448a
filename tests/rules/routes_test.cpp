// What holds for every route, whatever its handler does.

#include <fmt/format.h>

#include "api/exchange.hpp"
#include "api/metrics.hpp"
#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct WithCarelessHandler : PeopleRig {
    WithCarelessHandler() {
        api.as_person("dana", password)
            .put("/secrets/TOKEN", Json::object({{"value", secret}, {"screen_ids", nullptr}}))
            .ok();
    }

    /// Calls a route of the OpenAPI file, with this handler in place of its own.
    api::Reply call(const char* operation, std::function<api::Reply(api::Call&)> handler) {
        api::Route route = api::route_of(operation);
        route.handle = std::move(handler);
        api::Exchange& exchange =
            last_exchange.emplace(api::Server{*service, *cluster, metrics},
                                  api::Request{route.method, "", {{"authorization", "Bearer " + api.key()}}});
        const api::BodySource no_body = [](const Budget& /*budget*/) { return std::string_view(); };
        return exchange.serve(route, {{"screen_id", id}},
                              route.operation == "readFile" ? Json::object({{"path", "a"}}) : Json::object(),
                              {no_body, no_body, [] {}});
    }

    /// Returns once a person has control. Their call answers only when the key's call has ended.
    void begin_take_over(const screens::Pass& pass) {
        taking = std::async(std::launch::async, [this] { take(); });
        eventually("the take-over", [&] { return pass.budget().stopped(); });
    }

    const std::string secret = "hunter2hunter2";
    const std::unique_ptr<api::Cluster> cluster = api::make_single_host(*service);
    api::Metrics metrics;
    std::future<void> taking;
    std::optional<api::Exchange> last_exchange;
};

/// A value that is just beyond one of the schema's limits, or null if it has none.
Json beyond_limit(const Json& schema) {
    if (schema.has("maximum")) {
        return schema["maximum"].as_int() + 1;
    }
    if (schema.has("maxLength") && schema["maxLength"].as_int() <= 10'000) {
        return std::string(schema["maxLength"].as_int() + 1, 'a');
    }
    return {};
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(every_route, WithCarelessHandler)

BOOST_AUTO_TEST_CASE(a_handler_cannot_return_a_secret_under_any_name) {
    const api::Reply reply = call("getScreenshot", [&](api::Call& /*call*/) {
        const Json window = Json::object({{"state", secret}, {"title", secret}, {"type", secret}});
        return api::json_reply(Json::object(
            {{"id", secret}, {"status", secret}, {"mime_type", secret}, {"windows", Json::array({window})}}));
    });
    BOOST_TEST(reply.status == 200);
    BOOST_TEST(reply.body.find(secret) == std::string::npos, reply.body);
    BOOST_TEST(Json::parse(reply.body)["status"] == "[TOKEN]");

    const api::Reply bytes =
        call("getClipboard", [&](api::Call& /*call*/) { return api::Reply{.body = secret}; });
    BOOST_TEST(bytes.status == 500);
    BOOST_TEST(bytes.body.find(secret) == std::string::npos, bytes.body);

    const api::Reply error = call("getClipboard", [&](api::Call& /*call*/) -> api::Reply {
        throw unavailable("It said " + secret).with("said", secret);
    });
    BOOST_TEST(error.status == 503);
    BOOST_TEST(error.body.find(secret) == std::string::npos, error.body);
}

BOOST_AUTO_TEST_CASE(a_handler_cannot_return_what_it_saw_after_a_take_over) {
    const auto looks_too_late = [&](api::Call& call) {
        begin_take_over(call.pass);
        return api::json_reply(Json::object({{"text", "what the person typed"}}));
    };
    const Json refusal = Json::parse(call("getClipboard", looks_too_late).body);
    BOOST_TEST(refusal["error"]["code"] == "CONTROL_HELD");
    BOOST_TEST(refusal["error"]["outcome"] == "not_applied");
    taking.get();
    release();

    BOOST_TEST(Json::parse(call("click", looks_too_late).body)["error"]["outcome"] == "unknown");
    taking.get();
    release();

    const api::Reply only_a_look = call("click", [&](api::Call& call) {
        call.only_looked = true;
        return looks_too_late(call);
    });
    BOOST_TEST(Json::parse(only_a_look.body)["error"]["outcome"] == "not_applied");
    taking.get();
    release();

    const api::Reply with_receipt = call("click", [&](api::Call& call) {
        call.receipt = Json::object({{"status", "completed"}});
        return looks_too_late(call);
    });
    BOOST_TEST(Json::parse(with_receipt.body) == Json::object({{"status", "completed"}}));
    taking.get();
}

BOOST_AUTO_TEST_CASE(a_stream_gives_no_piece_that_was_read_after_a_take_over) {
    const screens::Pass* pass = nullptr;
    const api::Reply reply = call("readFile", [&](api::Call& call) {
        pass = &call.pass;
        return api::Reply{.stream = [] { return std::string_view("piece"); }, .stream_size = 10};
    });
    BOOST_TEST(reply.stream() == "piece");
    begin_take_over(*pass);
    BOOST_CHECK_THROW(reply.stream(), Error);
    last_exchange.reset();
    taking.get();
}

BOOST_AUTO_TEST_CASE(the_limits_of_the_openapi_file_are_those_of_the_server) {
    int checked = 0;
    for (const api::Route& route : api::all_routes()) {
        if (route.access.callers != screens::Callers::KeysAndPeople) {
            continue;
        }
        std::string path = route.paths.front();
        if (route.names_screen_in_path()) {
            path.replace(path.find("{screen_id}"), 11, id);
        }
        std::erase_if(path, [](char c) { return c == '{' || c == '}'; });
        const auto expect_refusal = [&](const std::string& name, const Response& response) {
            BOOST_TEST_CONTEXT(route.operation << " " << name) {
                BOOST_TEST_REQUIRE(response.outcome() == "400 INVALID_ARGUMENT");
                BOOST_TEST(response.error()["details"]["field"] == name);
            }
            ++checked;
        };
        expect_refusal(
            "nonsense",
            api.send({route.method,
                      path + "?nonsense=1",
                      {},
                      route.operation == "createTemplate" ? Json::object({{"screen_id", id}}).dump() : ""}));
        for (const auto& [name, schema] : route.query_schema["properties"].members()) {
            if (const Json value = beyond_limit(schema); !value.is_null()) {
                const std::string text = value.is_string() ? value.as_string() : value.dump();
                expect_refusal(name, api.send({route.method, fmt::format("{}?{}={}", path, name, text)}));
            }
        }
        for (const auto& [name, schema] : route.body_schema["properties"].members()) {
            if (const Json value = beyond_limit(schema);
                !value.is_null() && route.operation != "createTemplate") {
                expect_refusal(name,
                               api.send({route.method, path, {}, Json::object({{name, value}}).dump()}));
            }
        }
    }
    BOOST_TEST(checked > 100);
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(history_keeps_no_parameters_of_the_wrong_shape) {
    for (const char* action : {R"({"type": 5, "x": 1, "y": 1})", R"({"type": "x", "path": [null]})",
                               R"({"type": "key", "keys": []})", "7"}) {
        BOOST_TEST(screen.post("/actions", std::string(R"({"actions": [)") + action + "]}").status == 400,
                   action);
        BOOST_TEST(last_history()["params"].is_null(), action);
    }
}

BOOST_AUTO_TEST_CASE(a_paths_words_can_be_in_any_case_and_its_parameters_keep_theirs) {
    const auto first_line = [&](const std::string& request, const std::string& headers = "") {
        const Fd socket = connect_to(port);
        write_all(socket, request + " HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n");
        return read_to_end(socket).substr(0, 12);
    };
    const std::string key = "Authorization: Bearer " + api.key() + "\r\n";
    BOOST_TEST(first_line("GET /V1//Screens/" + id + "/CONTROL/", key) == "HTTP/1.1 200");
    BOOST_TEST(first_line("HEAD /healthz") == "HTTP/1.1 200");
    BOOST_TEST(first_line("POST /") == "HTTP/1.1 404");
    BOOST_TEST(first_line("GET /v1/screens/a%2Fb%20%3A%2A%3F", key) == "HTTP/1.1 404");
    BOOST_TEST(first_line("GET /v1/screens/" + std::string(20'000, 'a'), key) == "HTTP/1.1 404");

    Client person = api.as_person("dana", password);
    const Json body = Json::object({{"value", "abcdef"}, {"screen_ids", nullptr}});
    BOOST_TEST(person.put("/secrets/Keys", body).ok()["name"] == "Keys");
    std::string cookie = "Origin: http://localhost\r\nHost: localhost\r\n";
    cookie += "Cookie: " + person.usual_headers().at("Cookie") + "\r\n";
    BOOST_TEST(first_line("DELETE /v1/SECRETS/keys", cookie) == "HTTP/1.1 404");
    BOOST_TEST(first_line("DELETE /v1/SECRETS/Keys", cookie) == "HTTP/1.1 204");
}

BOOST_AUTO_TEST_SUITE_END()
