#include "api/routes/common.hpp"

namespace screenhost::api {
namespace {

Json secret_json(const store::SecretRow& secret) {
    return Json::object({{"name", secret.id},
                         {"screen_ids", ids_json(secret.screen_ids)},
                         {"updated_at", time_json(secret.updated_at)}});
}

Reply list_secrets(Call& call) {
    return list_reply(Json::array_of(call.service.secrets.list(call.pass.scope()), secret_json));
}

Reply set_secret(Call& call) {
    const std::string value = call.body.require("value").text().value();
    const auto screen_ids = read_screen_ids(call.body["screen_ids"]);
    return json_reply(secret_json(call.service.secrets.set(call.path.at("name"), value, screen_ids)));
}

Reply delete_secret(Call& call) {
    call.service.secrets.remove(call.path.at("name"));
    return {204};
}

}  // namespace

Handlers secret_handlers() {
    return {{"listSecrets", list_secrets}, {"setSecret", set_secret}, {"deleteSecret", delete_secret}};
}

}  // namespace screenhost::api
