#include "api/routes/common.hpp"
#include "common/embedded.hpp"
#include "screens/actions.hpp"

namespace screenhost {

std::span<const EmbeddedFile> openapi_files();

namespace api {
namespace {

Reply get_me(Call& call) {
    call.accept();
    const screens::Caller& caller = call.pass.caller();
    const screens::Settings& settings = call.service.context.settings;
    const int per_second = std::max(1, settings.requests_per_minute / 60);
    return json_reply(Json::object({
        {"organization", Json::object({{"id", call.service.organization_id}, {"name", "screenhost"}})},
        {"user", nullptr},
        {"credential",
         Json::object({{"type", "api_key"},
                       {"id", caller.actor.id},
                       {"name", caller.actor.name},
                       {"permissions", Json::array_of(caller.permissions, name_of<Permission>)},
                       {"screen_ids",
                        caller.screen_ids ? Json::array_of(*caller.screen_ids, std::identity()) : Json()},
                       {"expires_at", time_json(caller.expires_at)}})},
        {"screens", Json::object({{"count", call.service.registry.count()}, {"cap", settings.max_screens}})},
        {"limits", Json::object({{"actions_per_call", screens::max_actions},
                                 {"images_per_reply", screens::max_images},
                                 {"call_time_limit_s", screens::call_time_limit.count()},
                                 {"file_max_bytes", settings.max_file_bytes},
                                 {"requests_per_minute", settings.requests_per_minute},
                                 {"image_calls_per_second", per_second},
                                 {"calls_per_second", per_second}})},
    }));
}

Reply get_openapi(Call& call) {
    call.accept();
    return {200, {{"Content-Type", "application/json"}}, std::string(openapi_files().front().bytes)};
}

}  // namespace

void add_account_routes(Routes& routes) {
    routes.push_back({"GET", "/v1/me", "getMe", {}, Recorded::No, get_me});
    routes.push_back(
        {"GET", "/v1/openapi.json", "getOpenApi", {.open_to_all = true}, Recorded::No, get_openapi});
}

}  // namespace api
}  // namespace screenhost
