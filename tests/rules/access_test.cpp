#include "api/route.hpp"
#include "common/crypto.hpp"
#include "tests/rules/rig.hpp"
#include "tests/support/contract.hpp"

using namespace screenhost;
using namespace screenhost::test;
using enum store::Permission;

BOOST_FIXTURE_TEST_SUITE(access_rules, Rig)

BOOST_AUTO_TEST_CASE(the_openapi_file_and_the_server_have_the_same_routes_and_permissions) {
    std::set<std::string> described;
    for (const auto& [path, item] : api.with_key("").get("/openapi.json").ok()["paths"].members()) {
        for (const auto& [method, operation] : item.members()) {
            if (method != "parameters") {
                described.insert(
                    Json::array({method, "/v1" + path, operation["operationId"], operation["x-permission"],
                                 operation.has("x-people-only"), operation.has("security")})
                        .dump());
            }
        }
    }
    std::set<std::string> served;
    for (const api::Route& route : api::all_routes()) {
        const Json permission = route.access.permission ? Json(name_of(*route.access.permission)) : Json();
        served.insert(Json::array({lower_case(route.method), route.paths.front(), route.operation, permission,
                                   route.access.callers == screens::Callers::People,
                                   route.access.callers == screens::Callers::Anyone})
                          .dump());
    }
    BOOST_TEST(described == served, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(every_route_needs_a_key_with_its_permission_and_its_screen) {
    const std::string bound_elsewhere =
        make_key({Read, Control, Exec, Power}, {.screen_ids = std::set{create()}});
    for (const api::Route& route : api::all_routes()) {
        if (!route.access.permission || route.access.callers == screens::Callers::People) {
            continue;
        }
        std::string path = route.paths.front();
        const std::size_t screen_at = path.find("{screen_id}");
        if (screen_at != std::string::npos) {
            path.replace(screen_at, 11, id);
        }
        std::erase_if(path, [](char c) { return c == '{' || c == '}'; });
        std::set<store::Permission> others = {Read, Control, Exec, Power};
        others.erase(*route.access.permission);
        BOOST_TEST_CONTEXT(route.operation) {
            BOOST_TEST(api.with_key("").send({route.method, path}).outcome() == "401 UNAUTHENTICATED");
            BOOST_TEST(api.with_key(make_key(others)).send({route.method, path}).outcome() ==
                       "403 PERMISSION_DENIED");
            if (screen_at != std::string::npos) {
                BOOST_TEST(api.with_key(bound_elsewhere).send({route.method, path}).outcome() ==
                           "403 PERMISSION_DENIED");
            }
        }
    }
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(a_bound_key_sees_only_its_screens_and_creates_none) {
    const Json other = api.finish(api.post("/screens"));
    Client bound = api.with_key(make_key({Read, Power}, {.screen_ids = std::set{id}}));
    BOOST_TEST(bound.get("/screens").ok()["data"].size() == 1U);
    BOOST_TEST(bound.get("/me").ok()["credential"]["screen_ids"] == Json::array({id}));
    BOOST_TEST(bound.get("/operations/" + other["id"].as_string()).outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(bound.post("/screens").outcome() == "403 PERMISSION_DENIED");
}

BOOST_AUTO_TEST_CASE(a_key_stops_working_when_it_expires_or_is_revoked) {
    Client expiring = api.with_key(make_key({Read}, {.expires_at = clock.now() + 1h}));
    Client revoked = api.with_key(make_key({Read}, {.name = "doomed"}));
    BOOST_TEST(expiring.get("/me").status == 200);
    BOOST_TEST(revoked.get("/me").status == 200);
    pass_time(1h);
    service->credentials.revoke_key("doomed");
    BOOST_TEST(expiring.get("/me").error()["details"]["reason"] == "expired");
    BOOST_TEST(revoked.get("/me").error()["details"]["reason"] == "revoked");
}

BOOST_AUTO_TEST_CASE(a_key_is_never_typed_run_or_stored) {
    const std::string key = api.key();
    BOOST_TEST(screen.post("/type", Json::object({{"text", "my key is " + key + "."}})).outcome() ==
               "422 SECRET_BLOCKED");
    BOOST_TEST(screen.post("/exec", Json::object({{"command", "env"}, {"env", Json::object({{"K", key}})}}))
                   .outcome() == "422 SECRET_BLOCKED");
    BOOST_TEST(screen.get("/files?path=" + key).outcome() == "422 SECRET_BLOCKED");
    BOOST_TEST(screen.get("/screenshot", {{"Kubi-Run", key}}).outcome() == "422 SECRET_BLOCKED");
    BOOST_TEST(vm->take_log().empty());
    BOOST_TEST(screen.post("/type", Json::object({{"text", "shk_" + random_text(40)}})).status == 200);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
        if (entry.is_regular_file() && !entry.path().string().ends_with("-shm")) {
            BOOST_TEST(read_file(entry.path()).find(key) == std::string::npos, entry.path());
            BOOST_TEST(((entry.status().permissions() & std::filesystem::perms::others_read) ==
                        std::filesystem::perms::none),
                       entry.path());
        }
    }
}

BOOST_AUTO_TEST_CASE(each_key_has_its_own_rate_limit) {
    settings.requests_per_minute = 6;
    restart();
    for (int i = 0; i < 6; ++i) {
        BOOST_TEST(api.get("/me").status == 200);
    }
    const Response refused = api.get("/me");
    BOOST_TEST(refused.outcome() == "429 RATE_LIMITED");
    BOOST_TEST(refused.header("Retry-After") == "10");
    BOOST_TEST(api.with_key(make_key({Read})).get("/me").status == 200);
    pass_time(10s);
    BOOST_TEST(api.get("/me").status == 200);
    BOOST_TEST(api.get("/me").status == 429);
}

BOOST_AUTO_TEST_SUITE_END()
