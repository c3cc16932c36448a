#include "store/values.hpp"

#include "common/json.hpp"

namespace screenhost::store {
namespace {

Json stored_json(const Value& value) {
    return Json::parse(std::get<std::string>(value));
}

}  // namespace

Value to_value(const std::string& text) {
    return text;
}

void from_value(Value& value, std::string& text) {
    text = std::move(std::get<std::string>(value));
}

Value to_value(const Blob& blob) {
    return blob;
}

void from_value(Value& value, Blob& blob) {
    blob = std::move(std::get<Blob>(value));
}

Value to_value(Time time) {
    return time.time_since_epoch().count();
}

void from_value(Value& value, Time& time) {
    time = Time(Millis(std::get<std::int64_t>(value)));
}

Value to_value(const Actor& actor) {
    return Json::object({{"type", name_of(actor.type)}, {"id", actor.id}, {"name", actor.name}}).dump();
}

void from_value(Value& value, Actor& actor) {
    const Json json = stored_json(value);
    actor = {from_name<ActorType>(json["type"].as_string()).value(), json["id"].as_string(),
             json["name"].as_string()};
}

Value to_value(const Hold& hold) {
    return Json::object({{"id", hold.person.id},
                         {"name", hold.person.name},
                         {"since", hold.since.time_since_epoch().count()},
                         {"releases_at", hold.releases_at.time_since_epoch().count()}})
        .dump();
}

void from_value(Value& value, Hold& hold) {
    const Json json = stored_json(value);
    hold = {{ActorType::Person, json["id"].as_string(), json["name"].as_string()},
            Time(Millis(json["since"].as_int())),
            Time(Millis(json["releases_at"].as_int()))};
}

Value to_value(const Labels& labels) {
    Json json = Json::object();
    for (const auto& [key, text] : labels) {
        json.set(key, text);
    }
    return json.dump();
}

void from_value(Value& value, Labels& labels) {
    for (const auto& [key, text] : stored_json(value).members()) {
        labels[key] = text.as_string();
    }
}

Value to_value(const std::set<std::string>& texts) {
    return Json::array_of(texts, std::identity()).dump();
}

void from_value(Value& value, std::set<std::string>& texts) {
    for (const Json& item : stored_json(value).items()) {
        texts.insert(item.as_string());
    }
}

Value to_value(const std::set<Permission>& permissions) {
    return Json::array_of(permissions, name_of<Permission>).dump();
}

void from_value(Value& value, std::set<Permission>& permissions) {
    for (const Json& item : stored_json(value).items()) {
        permissions.insert(from_name<Permission>(item.as_string()).value());
    }
}

}  // namespace screenhost::store
