#pragma once

#include <concepts>

#include "common/json.hpp"
#include "store/database.hpp"

// Converts each type of field to and from the value in its database column.
namespace screenhost::store {

inline Json stored_json(const Value& value) {
    return Json::parse(std::get<std::string>(value));
}

inline Value to_value(const std::string& text) {
    return text;
}

inline void from_value(Value& value, std::string& text) {
    text = std::move(std::get<std::string>(value));
}

inline Value to_value(const Blob& blob) {
    return blob;
}

inline void from_value(Value& value, Blob& blob) {
    blob = std::move(std::get<Blob>(value));
}

inline Value to_value(Time time) {
    return time.time_since_epoch().count();
}

inline void from_value(Value& value, Time& time) {
    time = Time(Millis(std::get<std::int64_t>(value)));
}

inline Value to_value(const Actor& actor) {
    return Json::object({{"type", name_of(actor.type)}, {"id", actor.id}, {"name", actor.name}}).dump();
}

inline void from_value(Value& value, Actor& actor) {
    const Json json = stored_json(value);
    actor = {from_name<ActorType>(json["type"].as_string()).value(), json["id"].as_string(),
             json["name"].as_string()};
}

inline Value to_value(const Hold& hold) {
    return Json::object({{"id", hold.person.id},
                         {"name", hold.person.name},
                         {"since", hold.since.time_since_epoch().count()},
                         {"releases_at", hold.releases_at.time_since_epoch().count()}})
        .dump();
}

inline void from_value(Value& value, Hold& hold) {
    const Json json = stored_json(value);
    hold = {{ActorType::Person, json["id"].as_string(), json["name"].as_string()},
            Time(Millis(json["since"].as_int())),
            Time(Millis(json["releases_at"].as_int()))};
}

inline Value to_value(const Labels& labels) {
    Json json = Json::object();
    for (const auto& [key, text] : labels) {
        json.set(key, text);
    }
    return json.dump();
}

inline void from_value(Value& value, Labels& labels) {
    for (const auto& [key, text] : stored_json(value).members()) {
        labels[key] = text.as_string();
    }
}

inline Value to_value(const std::set<std::string>& texts) {
    return Json::array_of(texts, std::identity()).dump();
}

inline void from_value(Value& value, std::set<std::string>& texts) {
    for (const Json& item : stored_json(value).items()) {
        texts.insert(item.as_string());
    }
}

inline Value to_value(const std::set<Permission>& permissions) {
    return Json::array_of(permissions, name_of<Permission>).dump();
}

inline void from_value(Value& value, std::set<Permission>& permissions) {
    for (const Json& item : stored_json(value).items()) {
        permissions.insert(from_name<Permission>(item.as_string()).value());
    }
}

template <std::integral Number>
Value to_value(Number number) {
    return static_cast<std::int64_t>(number);
}

template <std::integral Number>
void from_value(Value& value, Number& number) {
    number = static_cast<Number>(std::get<std::int64_t>(value));
}

template <typename Enum>
concept NamedEnum = std::is_enum_v<Enum>;

template <NamedEnum Enum>
Value to_value(Enum choice) {
    return std::string(name_of(choice));
}

template <NamedEnum Enum>
void from_value(Value& value, Enum& choice) {
    choice = from_name<Enum>(std::get<std::string>(value)).value();
}

template <typename Field>
Value to_value(const std::optional<Field>& field) {
    return field ? to_value(*field) : Value();
}

template <typename Field>
void from_value(Value& value, std::optional<Field>& field) {
    if (!std::holds_alternative<std::monostate>(value)) {
        from_value(value, field.emplace());
    }
}

/// Turns a query's result into structs. `fields` gives the member for each column, in order.
template <typename Row>
std::vector<Row> rows_as(std::vector<Values> result, auto... fields) {
    std::vector<Row> rows;
    for (Values& values : result) {
        Row& row = rows.emplace_back();
        auto value = values.begin();
        (from_value(*value++, row.*fields), ...);
    }
    return rows;
}

}  // namespace screenhost::store
