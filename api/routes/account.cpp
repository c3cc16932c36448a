#include <boost/algorithm/string/trim.hpp>

#include "api/cluster.hpp"
#include "api/identity.hpp"
#include "api/route.hpp"
#include "api/routes/common.hpp"

namespace screenhost::api {
namespace {

Json quota_json(const Call& call, fleet::Collection collection) {
    const Quota quota = call.cluster.quota(collection);
    return Json::object({{"count", quota.count}, {"cap", quota.cap}});
}

Reply get_me(Call& call) {
    const screens::Caller& caller = call.pass.caller();
    const screens::Settings& settings = call.service.context.settings;
    const bool person = caller.is_person();
    const int per_second = std::max(1, settings.requests_per_minute / 60);
    return json_reply(Json::object({
        {"organization", Json::object({{"id", call.cluster.organization_id()}, {"name", "screenhost"}})},
        {"user", person ? person_json(caller.actor) : Json()},
        {"credential", Json::object({{"type", person ? "cookie" : "api_key"},
                                     {"id", person ? Json() : Json(caller.actor.id)},
                                     {"name", person ? Json() : Json(caller.actor.name)},
                                     {"permissions", Json::array_of(caller.permissions, name_of<Permission>)},
                                     {"screen_ids", ids_json(caller.scope.screen_ids())},
                                     {"expires_at", time_json(caller.expires_at)}})},
        {"screens", quota_json(call, fleet::Collection::Screens)},
        {"templates", quota_json(call, fleet::Collection::Templates)},
        {"billing", Json::object({{"state", "ok"}})},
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
    // Trim the name, since phone keyboards add a space after a word.
    const std::string name = boost::trim_copy(call.body.require("name").text().value());
    const std::string password = call.body.require("password").any_text().value();
    const screens::Settings& settings = call.service.context.settings;
    refuse_other_origins(settings, call.request);
    call.cluster.catch_up();
    const std::string token =
        call.service.sign_in.begin(name, password, client_address(settings, call.request));
    const screens::Caller person = call.service.credentials.authenticate_session(token);
    Reply reply = json_reply(
        Json::object({{"user", person_json(person.actor)}, {"expires_at", time_json(person.expires_at)}}));
    reply.headers["Set-Cookie"] = session_cookie(settings, call.request, token);
    return reply;
}

Reply sign_out(Call& call) {
    call.service.sign_in.end(call.pass.caller());
    call.service.cut_off_ended_credentials();
    return {204, {{"Set-Cookie", session_cookie(call.service.context.settings, call.request, "")}}};
}

Reply get_openapi(Call& /*call*/) {
    return {200, {{"Content-Type", "application/json"}}, std::string(openapi_text())};
}

}  // namespace

Handlers account_handlers() {
    return {{"getMe", get_me}, {"getOpenApi", get_openapi}, {"signIn", sign_in}, {"signOut", sign_out}};
}

}  // namespace screenhost::api
