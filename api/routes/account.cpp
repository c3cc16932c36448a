#include <boost/algorithm/string/trim.hpp>

#include "api/identity.hpp"
#include "api/routes/common.hpp"
#include "common/embedded.hpp"
#include "screens/actions/actions.hpp"

namespace screenhost {

std::span<const EmbeddedFile> openapi_files();

namespace api {
namespace {

struct Quota {
    std::int64_t count = 0;
    std::int64_t cap = 0;

    Json json() const { return Json::object({{"count", count}, {"cap", cap}}); }
};

/// Of screens and of templates. A fleet's are the sums of its hosts'.
std::pair<Quota, Quota> quotas(const Call& call) {
    const screens::Context& context = call.service.context;
    const std::int64_t max_templates = screens::Saves::max_templates;
    if (call.fleet == nullptr) {
        return {{call.service.registry.count(), context.settings.max_screens},
                {std::ssize(context.store.templates()), max_templates}};
    }
    const fleet::Roster& roster = call.fleet->roster;
    Quota screens{roster.count(fleet::Collection::Screens)};
    Quota templates{roster.count(fleet::Collection::Templates)};
    for (const fleet::Peer& peer : roster.hosts()) {
        screens.cap += peer.is_live() ? peer.load["max_screens"].as_int() : context.settings.max_screens;
        templates.cap += max_templates;
    }
    return {screens, templates};
}

Reply get_me(Call& call) {
    call.accept();
    const screens::Caller& caller = call.pass.caller();
    const screens::Settings& settings = call.service.context.settings;
    const auto [screens, templates] = quotas(call);
    const bool person = caller.is_person();
    const int per_second = std::max(1, settings.requests_per_minute / 60);
    return json_reply(Json::object({
        {"organization", Json::object({{"id", call.fleet != nullptr ? call.fleet->organization_id
                                                                    : call.service.organization_id},
                                       {"name", "screenhost"}})},
        {"user", person ? person_json(caller.actor) : Json()},
        {"credential", Json::object({{"type", person ? "cookie" : "api_key"},
                                     {"id", person ? Json() : Json(caller.actor.id)},
                                     {"name", person ? Json() : Json(caller.actor.name)},
                                     {"permissions", Json::array_of(caller.permissions, name_of<Permission>)},
                                     {"screen_ids", ids_json(caller.scope.screen_ids())},
                                     {"expires_at", time_json(caller.expires_at)}})},
        {"screens", screens.json()},
        {"templates", templates.json()},
        {"limits", Json::object({{"actions_per_call", screens::max_actions},
                                 {"images_per_reply", screens::max_images},
                                 {"call_time_limit_s", screens::call_time_limit.count()},
                                 {"file_max_bytes", settings.max_file_bytes},
                                 {"requests_per_minute", settings.requests_per_minute},
                                 {"image_calls_per_second", per_second},
                                 {"calls_per_second", per_second},
                                 {"control_idle_s", settings.control_idle.count()},
                                 {"keep_deleted_days", settings.keep_deleted_days}})},
    }));
}

Reply sign_in(Call& call) {
    // A phone's keyboard puts a space after a word.
    const std::string name = boost::trim_copy(call.body.require("name").text(100).value());
    const std::string password = call.body.require("password").any_text(1024).value();
    call.accept();
    const screens::Settings& settings = call.service.context.settings;
    refuse_other_origins(settings, call.request);
    if (call.fleet != nullptr) {
        call.fleet->catch_up();
    }
    const std::string token =
        call.service.sign_in.begin(name, password, client_address(settings, call.request));
    const screens::Caller person = call.service.credentials.authenticate_session(token);
    Reply reply = json_reply(
        Json::object({{"user", person_json(person.actor)}, {"expires_at", time_json(person.expires_at)}}));
    reply.headers["Set-Cookie"] = session_cookie(settings, call.request, token);
    return reply;
}

Reply sign_out(Call& call) {
    call.accept();
    call.service.sign_in.end(call.pass.caller());
    call.service.cut_off_ended_credentials();
    return {204, {{"Set-Cookie", session_cookie(call.service.context.settings, call.request, "")}}};
}

Reply get_openapi(Call& call) {
    call.accept();
    return {200, {{"Content-Type", "application/json"}}, std::string(openapi_files().front().bytes)};
}

}  // namespace

void add_account_routes(Routes& routes) {
    routes.push_back({"GET", "/v1/me", "getMe", {}, Recorded::No, get_me});
    const screens::Access anyone{.callers = screens::Callers::Anyone};
    routes.push_back({"GET", "/v1/openapi.json", "getOpenApi", anyone, Recorded::No, get_openapi});
    routes.push_back({.method = "POST",
                      .path = "/v1/session",
                      .operation = "signIn",
                      .access = anyone,
                      .recorded = Recorded::No,
                      .handle = sign_in,
                      .repeats = Repeats::RunAgain,
                      .signs_in = true});
    routes.push_back(
        {"DELETE", "/v1/session", "signOut", {.callers = screens::Callers::People}, Recorded::No, sign_out});
}

}  // namespace api
}  // namespace screenhost
