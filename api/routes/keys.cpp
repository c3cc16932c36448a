#include "api/routes/common.hpp"

namespace screenhost::api {
namespace {

Json key_json(const store::Key& key) {
    return Json::object({{"id", key.id},
                         {"name", key.name},
                         {"permissions", Json::array_of(key.permissions, name_of<Permission>)},
                         {"screen_ids", ids_json(key.screen_ids)},
                         {"expires_at", time_json(key.expires_at)},
                         {"created_at", time_json(key.created_at)},
                         {"revoked_at", time_json(key.revoked_at)},
                         {"secret", nullptr}});
}

Reply create_key(Call& call) {
    store::Key key{.name = call.body.require("name").text().value(),
                   .expires_at = call.body["expires_at"].time()};
    for (const Field& permission : call.body.require("permissions").list()) {
        key.permissions.insert(permission.choice<Permission>().value());
    }
    key.screen_ids = read_screen_ids(call.body["screen_ids"]);
    const std::string secret = call.service.credentials.create_key(key);
    call.stored_reply = key_json(key);
    return json_reply(key_json(key).set("secret", secret), 201);
}

Reply list_keys(Call& call) {
    const std::optional<std::int64_t> before = page_position(call);
    const int limit = page_limit(call);
    return page_reply(
        screens::Page<store::Key>::of(call.service.context.store.keys_before(before, limit + 1), limit),
        key_json);
}

Reply revoke_key(Call& call) {
    const store::Key key = call.service.credentials.revoke_key(call.path.at("key_id"));
    call.service.cut_off_ended_credentials();
    return json_reply(key_json(key));
}

}  // namespace

Handlers key_handlers() {
    return {{"createKey", create_key}, {"listKeys", list_keys}, {"revokeKey", revoke_key}};
}

}  // namespace screenhost::api
