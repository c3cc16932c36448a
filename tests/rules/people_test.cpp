#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;
using enum store::Permission;

namespace {

struct Visitor : PeopleRig {
    Response sign_in(const std::string& name, const std::string& given, const Headers& headers = {}) {
        return api.with_key("").post("/session", Json::object({{"name", name}, {"password", given}}),
                                     headers);
    }

    cli::HttpReply page(const std::string& path, const Headers& headers = {}) const {
        return cli::HttpClient().send({"GET", "http://127.0.0.1:" + std::to_string(port) + path, headers});
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(people, Visitor)

BOOST_AUTO_TEST_CASE(a_password_gives_a_cookie_that_scripts_and_other_sites_cannot_use) {
    const std::string cookie = sign_in("DANA ", password, {{"Idempotency-Key", "k"}}).header("Set-Cookie");
    BOOST_TEST(cookie.ends_with("; Path=/v1; Max-Age=1209600; HttpOnly; SameSite=Strict"));
    const std::string pair = cookie.substr(0, cookie.find(';'));
    const Json me = api.with_key("").get("/me", {{"Cookie", "a=b; " + pair + "; c=\"d"}}).ok();
    BOOST_TEST(me["user"]["name"] == "dana");
    BOOST_TEST(me["credential"]["type"] == "cookie");
    BOOST_TEST(!is_stored(pair.substr(pair.find('=') + 1)));
    BOOST_TEST(!is_stored(password));
    BOOST_TEST(sign_in("dana", "wrong").error()["message"] == sign_in("nobody", "wrong").error()["message"]);
}

BOOST_AUTO_TEST_CASE(a_cookie_changes_nothing_without_the_servers_own_origin) {
    const std::string own = dana.usual_headers().at("Origin");
    Client bare(port, "", "/v1/screens/" + id, {{"Cookie", dana.usual_headers().at("Cookie")}});
    BOOST_TEST(bare.get("").status == 200);
    BOOST_TEST(bare.post("/control").outcome() == "403 CSRF_REJECTED");
    for (const std::string& origin : {own + "1", own + ".example", own + "@a.example", std::string("null"),
                                      std::string("http://127.0.0.1")}) {
        BOOST_TEST(bare.post("/control", {}, {{"Origin", origin}}).outcome() == "403 CSRF_REJECTED");
        BOOST_TEST(bare.get("/screenshot", {{"Origin", origin}}).outcome() == "403 CSRF_REJECTED");
        BOOST_TEST(sign_in("dana", password, {{"Origin", origin}}).outcome() == "403 CSRF_REJECTED");
    }
    BOOST_TEST(control()["held"] == false);

    settings.public_url = "https://screens.example";
    restart();
    BOOST_TEST(bare.post("/control", {}, {{"Origin", "http://screens.example"}, {"Host", "screens.example"}})
                   .status == 403);
    BOOST_TEST(bare.post("/control", {}, {{"Origin", "https://Screens.example:443"}}).status == 200);
    BOOST_TEST(view_link(screen).starts_with("https://screens.example/view/" + id + "#t=vt_"));
    BOOST_TEST(sign_in("dana", password).header("Set-Cookie").ends_with("; Secure"));
}

BOOST_AUTO_TEST_CASE(guessing_is_slowed_and_signing_in_is_not) {
    for (int i = 0; i < 7; ++i) {
        BOOST_TEST(sign_in("dana", password).status == 200);
    }
    for (int i = 0; i < 5; ++i) {
        BOOST_TEST(sign_in(i % 2 == 0 ? "dana" : "Dana", "guess").status == 401);
    }
    const Response slowed = sign_in("dana", password);
    BOOST_TEST(slowed.outcome() == "429 RATE_LIMITED");
    BOOST_TEST(slowed.error()["retry_after"] == 12);
    BOOST_TEST(dana.get("").status == 200);
    BOOST_TEST(make_person("sam").get("").status == 200);
    pass_time(12s);
    BOOST_TEST(sign_in("dana", password).status == 200);
}

BOOST_AUTO_TEST_CASE(behind_a_proxy_a_guesser_does_not_lock_out_a_person_at_another_address) {
    settings.public_url = "https://screens.example";
    restart();
    for (int i = 0; i < 6; ++i) {
        const Headers guesser = {{"X-Forwarded-For", "made.up." + std::to_string(i) + ", 203.0.113.5"}};
        BOOST_TEST(sign_in("dana", "guess", guesser).status == (i < 5 ? 401 : 429));
    }
    BOOST_TEST(sign_in("dana", password, {{"X-Forwarded-For", "203.0.113.6"}}).status == 200);
}

BOOST_AUTO_TEST_CASE(a_session_ends_with_sign_out_a_new_password_the_person_or_14_days) {
    const std::vector<std::function<void(Client&, const std::string&)>> endings = {
        [&](Client& person, const std::string& /*name*/) { person.del("/v1/session"); },
        [&](Client& /*person*/, const std::string& name) {
            service->credentials.set_password(name, "another one");
        },
        [&](Client& /*person*/, const std::string& name) { service->credentials.delete_user(name); },
        [&](Client& /*person*/, const std::string& /*name*/) { clock.advance(std::chrono::days(14)); }};
    for (std::size_t i = 0; i < endings.size(); ++i) {
        const std::string name = "person " + std::to_string(i);
        Client person = make_person(name);
        restart();
        BOOST_TEST(person.get("").status == 200);
        endings[i](person, name);
        BOOST_TEST(person.get("").outcome() == "401 UNAUTHENTICATED");
    }
}

BOOST_AUTO_TEST_CASE(a_person_makes_a_key_that_is_shown_once_and_revokes_it) {
    const Json wanted = Json::object({{"name", "<b>crawler</b>"},
                                      {"permissions", Json::array({"read"})},
                                      {"screen_ids", Json::array({id})},
                                      {"expires_at", format_time(clock.now() + 1h)}});
    const Json made = dana.post("/v1/keys", wanted, {{"Idempotency-Key", "k"}}).ok();
    const Json repeated = dana.post("/v1/keys", wanted, {{"Idempotency-Key", "k"}}).ok();
    BOOST_TEST(repeated == made.deep_copy().set("secret", nullptr));
    BOOST_TEST(dana.get("/v1/keys?limit=1").ok()["data"] == Json::array({repeated}));
    BOOST_TEST(!is_stored(made["secret"].as_string()));

    Client agent = screen.with_key(made["secret"].as_string());
    BOOST_TEST(agent.post("/click").outcome() == "403 PERMISSION_DENIED");
    Viewer viewer(view_link(agent));
    BOOST_TEST(dana.del("/v1/keys/" + made["id"].as_string()).ok()["revoked_at"].is_string());
    BOOST_TEST(viewer.await_close() == 4002);
    BOOST_TEST(agent.get("").outcome() == "401 UNAUTHENTICATED");
    BOOST_TEST(dana.post("/v1/keys", R"({"name": "x", "permissions": [null]})").status == 400);
}

BOOST_AUTO_TEST_CASE(a_person_brings_back_a_deleted_screen_for_7_days) {
    const Json name = screen.get("").ok()["name"];
    BOOST_TEST(dana.post("/restore").status == 400);
    for (const bool let_go : {false, true}) {
        screen.finish(screen.del(""));
        if (let_go) {
            pass_time(std::chrono::days(6));
            create(Json::object({{"name", name}}));
        }
        BOOST_TEST(dana.get("/v1/screens?state=deleted").ok()["data"].at(0)["restorable_until"].is_string());
        BOOST_TEST(dana.finish(dana.post("/restore"))["kind"] == "screen.restore");
        pass_time(1s);
        BOOST_TEST((screen.get("").ok()["name"] == name) == !let_go);
        screen.finish(screen.post("/start"));
    }
    pass_time(std::chrono::days(2));
    BOOST_TEST(host.disks().size() == 2U);

    screen.finish(screen.del(""));
    pass_time(std::chrono::days(7));
    BOOST_TEST(api.get("/screens?state=deleted").ok()["data"].size() == 0U);
    BOOST_TEST(screen.as_person("dana", password).post("/restore").outcome() == "404 SCREEN_NOT_FOUND");
}

BOOST_AUTO_TEST_CASE(the_pages_need_no_sign_in_and_may_load_nothing_from_elsewhere) {
    for (const std::string& path :
         {std::string("/"), "/view/" + id, "/View/" + id + "/?utm=x", std::string("/assets/app.js")}) {
        cli::HttpReply reply = page(path);
        BOOST_TEST(reply.status == 200);
        BOOST_TEST(
            reply.headers["content-security-policy"].starts_with("default-src 'none'; script-src 'self';"));
        BOOST_TEST(page(path, {{"If-None-Match", reply.headers["etag"]}}).status == 304);
    }
    BOOST_TEST(page("/assets/..%2Findex.html").status == 404);
}

BOOST_AUTO_TEST_SUITE_END()
