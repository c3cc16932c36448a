#pragma once

#include <concepts>

#include "store/database.hpp"

// How each type of field is kept in a column.
namespace screenhost::store {

Value to_value(const std::string& text);
Value to_value(const Blob& blob);
Value to_value(Time time);
Value to_value(const Actor& actor);
Value to_value(const Hold& hold);
Value to_value(const Labels& labels);
Value to_value(const std::set<std::string>& texts);
Value to_value(const std::set<Permission>& permissions);

void from_value(Value& value, std::string& text);
void from_value(Value& value, Blob& blob);
void from_value(Value& value, Time& time);
void from_value(Value& value, Actor& actor);
void from_value(Value& value, Hold& hold);
void from_value(Value& value, Labels& labels);
void from_value(Value& value, std::set<std::string>& texts);
void from_value(Value& value, std::set<Permission>& permissions);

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

/// Turns a query's result into structs. Each column goes into the field that is named in its place.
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
