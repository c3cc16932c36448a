#include "api/routes/common.hpp"

#include "common/crypto.hpp"

namespace screenhost::api {

int page_limit(const Call& call) {
    return call.query["limit"].integer().value_or(20);
}

std::optional<std::int64_t> page_position(const Call& call) {
    const Field after = call.query["after"];
    const std::optional<std::int64_t> position = parse_int(after.text().value_or(""));
    if (after && !position) {
        throw not_a_cursor(after);
    }
    return position;
}

Error not_a_cursor(const Field& after) {
    return after.error(Problem::Malformed, "must be the 'next' of an earlier page");
}

Reply list_reply(const Json& items, const Json& next) {
    return json_reply(Json::object({{"data", items}, {"next", next}}));
}

Seconds wait_of(const Field& fields, Seconds otherwise) {
    return fields["wait_s"].seconds().value_or(otherwise);
}

bool made_of(const std::string& text, std::string_view punctuation) {
    const std::string allowed = std::string("abcdefghijklmnopqrstuvwxyz0123456789").append(punctuation);
    return !text.empty() && text.find_first_not_of(allowed) == std::string::npos;
}

std::optional<std::string> read_name(const Field& field) {
    std::optional<std::string> name = field.text();
    if (name && (!made_of(*name, "-") || name->starts_with('-'))) {
        throw field.error(Problem::Malformed,
                          "must be lower-case letters, digits and hyphens, and not start with a hyphen");
    }
    return name;
}

std::optional<std::set<std::string>> read_screen_ids(const Field& field) {
    std::set<std::string> ids;
    for (const Field& id : field.list()) {
        ids.insert(id.text().value());
    }
    return field ? std::optional(ids) : std::nullopt;
}

Json operation_json(const store::Operation& operation) {
    Json error;
    if (operation.error_code) {
        // Report the outcome as unknown, since the steps before the failure have already taken effect.
        error = error_json(Error(*operation.error_code, operation.error_message.value_or("")),
                           operation.request_id)
                    .set("outcome", "unknown")
                    .set("retryable", false);
    }
    const auto save_of_kind = [&](std::string_view prefix) {
        return is_id(operation.save_id.value_or(""), prefix) ? operation.save_id : std::nullopt;
    };
    return Json::object({{"id", operation.id},
                         {"kind", name_of(operation.kind)},
                         {"status", name_of(operation.status)},
                         {"screen_id", operation.screen_id},
                         {"template_id", save_of_kind("tpl")},
                         {"snapshot_id", save_of_kind("snap")},
                         {"error", error},
                         {"progress", operation.progress},
                         {"from_memory", operation.from_memory},
                         {"notice", operation.notice},
                         {"created_at", time_json(operation.created_at)},
                         {"updated_at", time_json(operation.updated_at)},
                         {"done_at", time_json(operation.done_at)}});
}

Reply operation_begun(const store::Operation& operation) {
    Reply reply = json_reply(operation_json(operation), 202);
    reply.headers["Location"] = "/v1/operations/" + operation.id;
    return reply;
}

std::string read_path(const Field& field) {
    std::string path = field.text().value();
    if (path.empty()) {
        throw field.error(Problem::Required, "must not be empty");
    }
    return path;
}

void refuse_form(const Request& request) {
    if (lower_case(request.header("content-type")).starts_with("multipart/form-data")) {
        throw Error(Code::UnsupportedMediaType,
                    "Send the file itself as the body, not a form: with curl, -T FILE.");
    }
}

Json resources_json(const Resources& resources) {
    return Json::object(
        {{"vcpu", resources.vcpu}, {"memory_mb", resources.memory_mb}, {"disk_gb", resources.disk_gb}});
}

Json time_json(const std::optional<Time>& time) {
    return time ? Json(format_time(*time)) : Json();
}

Json size_json(Size size) {
    return Json::object({{"width", size.width}, {"height", size.height}});
}

Json ids_json(const std::optional<std::set<std::string>>& ids) {
    return ids ? Json::array_of(*ids, std::identity()) : Json();
}

Json actor_json(const store::Actor& actor) {
    const bool key = actor.type == store::ActorType::ApiKey;
    const bool person = actor.type == store::ActorType::Person;
    return Json::object({{"type", name_of(actor.type)},
                         {"credential_id", key ? Json(actor.id) : Json()},
                         {"credential_name", key ? Json(actor.name) : Json()},
                         {"user_id", person ? Json(actor.id) : Json()},
                         {"user_name", person ? Json(actor.name) : Json()}});
}

Json person_json(const store::Actor& person) {
    return Json::object({{"id", person.id}, {"name", person.name}});
}

Json control_json(const std::optional<store::Hold>& hold) {
    return Json::object({{"held", hold.has_value()},
                         {"held_by", hold ? person_json(hold->person) : Json()},
                         {"since", hold ? time_json(hold->since) : Json()},
                         {"releases_at", hold ? time_json(hold->releases_at) : Json()}});
}

}  // namespace screenhost::api
