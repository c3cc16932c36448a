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
    store::Key key{.name = call.body.require("name").text(100).value(),
                   .expires_at = call.body["expires_at"].time()};
    for (const Field& permission : call.body.require("permissions").list(1, 4)) {
        key.permissions.insert(permission.choice<Permission>().value());
    }
    key.screen_ids = read_screen_ids(call.body["screen_ids"]);
    call.accept();
    const std::string secret = call.service.credentials.create_key(key);
    call.repeat_body = key_json(key);
    return json_reply(key_json(key).set("secret", secret), 201);
}

Reply list_keys(Call& call) {
    const std::optional<std::int64_t> before = page_position(call);
    const int limit = page_limit(call);
    call.accept();
    return page_reply(
        screens::Page<store::Key>::of(call.service.context.store.keys_before(before, limit + 1), limit),
        key_json, [](const store::Key& key) { return std::to_string(key.seq); });
}

Reply revoke_key(Call& call) {
    call.accept();
    const store::Key key = call.service.credentials.revoke_key(call.item_id);
    call.service.cut_off_ended_credentials();
    return json_reply(key_json(key));
}

}  // namespace

void add_key_routes(Routes& routes) {
    const screens::Access people{.callers = screens::Callers::People};
    routes.push_back({"POST", "/v1/keys", "createKey", people, Recorded::No, create_key});
    routes.push_back({"GET", "/v1/keys", "listKeys", people, Recorded::No, list_keys});
    routes.push_back({"DELETE", "/v1/keys/{key_id}", "revokeKey", people, Recorded::No, revoke_key});
}

}  // namespace screenhost::api
