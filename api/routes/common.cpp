#include "api/routes/common.hpp"

namespace screenhost::api {

int page_limit(Call& call) {
    return call.query["limit"].integer(1, 100).value_or(20);
}

std::optional<std::int64_t> page_position(Call& call) {
    const Field after = call.query["after"];
    const std::optional<std::int64_t> position = parse_int(after.text(200).value_or(""));
    if (after && !position) {
        throw after.error(Problem::Malformed, "must be the 'next' of an earlier page");
    }
    return position;
}

Seconds wait_of(Fields& fields, Seconds otherwise) {
    return fields["wait_s"].seconds(0, 25).value_or(otherwise);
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
