#include "api/routes/common.hpp"

namespace screenhost::api {
namespace {

Json secret_json(const store::SecretRow& secret) {
    return Json::object({{"name", secret.id},
                         {"screen_ids", ids_json(secret.screen_ids)},
                         {"updated_at", time_json(secret.updated_at)}});
}

Reply list_secrets(Call& call) {
    call.accept();
    const Json data = Json::array_of(call.service.secrets.list(call.pass.scope()), secret_json);
    return json_reply(Json::object({{"data", data}, {"next", nullptr}}));
}

Reply set_secret(Call& call) {
    const std::string value = call.body.require("value").text(screens::Secrets::max_bytes).value();
    // Every screen is never the default.
    if (!call.body.has("screen_ids")) {
        throw call.body["screen_ids"].error(Problem::Required,
                                            "is required: a list of screens, or null for all of them");
    }
    const auto screen_ids = read_screen_ids(call.body["screen_ids"]);
    call.accept();
    return json_reply(secret_json(call.service.secrets.set(call.item_id, value, screen_ids)));
}

Reply delete_secret(Call& call) {
    call.accept();
    call.service.secrets.remove(call.item_id);
    return {204};
}

}  // namespace

void add_secret_routes(Routes& routes) {
    const screens::Access people{.callers = screens::Callers::People};
    routes.push_back({"GET", "/v1/secrets", "listSecrets", {Permission::Read}, Recorded::No, list_secrets});
    routes.push_back({"PUT", "/v1/secrets/{name}", "setSecret", people, Recorded::No, set_secret});
    routes.push_back({"DELETE", "/v1/secrets/{name}", "deleteSecret", people, Recorded::No, delete_secret});
}

}  // namespace screenhost::api
