#include "api/field.hpp"

#include <fmt/format.h>

namespace screenhost::api {

Error Field::error(Problem problem, const std::string& complaint) const {
    return invalid(name_, problem, fmt::format("'{}' {}.", name_, complaint));
}

std::optional<bool> Field::boolean() const {
    if (!*this) {
        return std::nullopt;
    }
    if (value_.is_bool()) {
        return value_.as_bool();
    }
    if (notation_ == Notation::Query) {
        const std::string word = lower_case(value_.as_string());
        // A bare "?settle" means true.
        if (word == "true" || word == "1" || word.empty() || word == "false" || word == "0") {
            return word != "false" && word != "0";
        }
    }
    throw error(Problem::Malformed, "must be true or false");
}

std::optional<double> Field::number(double min, double max) const {
    if (!*this) {
        return std::nullopt;
    }
    std::optional<double> number;
    if (value_.is_number()) {
        number = value_.as_double();
    } else if (notation_ == Notation::Query) {
        const std::string text = value_.as_string();
        char* end = nullptr;
        const double parsed = std::strtod(text.c_str(), &end);
        if (!text.empty() && end == text.c_str() + text.size() && std::isfinite(parsed)) {
            number = parsed;
        }
    }
    if (!number) {
        throw error(Problem::Malformed, value_.is_string() && notation_ == Notation::Json
                                            ? "must be a number, without quotes"
                                            : "must be a number");
    }
    if (*number < min || *number > max) {
        throw error(Problem::OutOfRange, fmt::format("must be from {} to {}, and is {}", min, max, *number));
    }
    return number;
}

std::optional<std::int64_t> Field::large_integer(double min, double max) const {
    const std::optional<double> value = number(min, max);
    if (value && std::trunc(*value) != *value) {
        throw error(Problem::Malformed, "must be a whole number");
    }
    return value ? std::optional(static_cast<std::int64_t>(*value)) : std::nullopt;
}

std::optional<Time> Field::time() const {
    const std::optional<std::string> written = text();
    const std::optional<Time> time = written ? parse_time(*written) : std::nullopt;
    if (written && !time) {
        throw error(Problem::Malformed, "must be an RFC 3339 time, such as 2030-01-31T12:00:00Z");
    }
    return time;
}

std::optional<Size> Field::size() const {
    if (!*this) {
        return std::nullopt;
    }
    const std::vector<std::string> sides =
        split(lower_case(value_.is_string() ? value_.as_string() : ""), 'x');
    const auto width = parse_int(sides.front());
    const auto height = parse_int(sides.back());
    if (sides.size() != 2 || !width || !height) {
        throw error(Problem::Malformed, "must be WIDTHxHEIGHT, such as \"1280x720\"");
    }
    const auto side = [](std::int64_t pixels) {
        return static_cast<int>(std::min<std::int64_t>(pixels, INT_MAX));
    };
    return Size{side(*width), side(*height)};
}

std::optional<std::string> Field::any_text(std::size_t max_characters) const {
    if (!*this) {
        return std::nullopt;
    }
    if (!value_.is_string()) {
        throw error(Problem::Malformed, "must be a string");
    }
    std::string text = value_.as_string();
    if (const std::size_t length = count_characters(text); length > max_characters) {
        throw error(Problem::TooLong,
                    fmt::format("has {} characters, and the limit is {}", length, max_characters));
    }
    return text;
}

std::optional<std::string> Field::text(std::size_t max_characters) const {
    std::optional<std::string> text = any_text(max_characters);
    if (text && text->find('\0') != std::string::npos) {
        throw error(Problem::Malformed, "must not hold a NUL character");
    }
    return text;
}

std::size_t Field::index_in(const std::vector<std::string_view>& names) const {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (is(lower_case(names[i]))) {
            return i;
        }
    }
    throw error(Problem::Malformed, fmt::format("is {}, and must be one of: {}", clip(value_.dump(), 40),
                                                fmt::join(names, ", ")));
}

std::vector<Field> Field::list(std::size_t min, std::size_t max) const {
    if (!*this) {
        return {};
    }
    const Json array = notation_ == Notation::Query
                           ? Json::array_of(split(value_.as_string(), ','), std::identity())
                           : value_;
    if (!array.is_array()) {
        throw error(Problem::Malformed, "must be an array");
    }
    if (array.size() < min || array.size() > max) {
        const std::string wanted = min == max ? std::to_string(min) : fmt::format("{} to {}", min, max);
        throw error(array.size() > max ? Problem::TooLong : Problem::OutOfRange,
                    fmt::format("must have {} items, and has {}", wanted, array.size()));
    }
    std::vector<Field> items;
    for (std::size_t i = 0; i < array.size(); ++i) {
        if (!items.emplace_back(array.at(i), notation_, fmt::format("{}[{}]", name_, i))) {
            throw items.back().error(Problem::Malformed, "must not be null");
        }
    }
    return items;
}

void Field::require_object() const {
    if (*this && !value_.is_object()) {
        throw error(Problem::Malformed, "must be an object");
    }
}

Field Field::operator[](const std::string& member) const {
    require_object();
    return Field(value_[member], notation_, prefix() + clip(member, 100));
}

Field Field::require(const std::string& member) const {
    Field field = (*this)[member];
    if (!field) {
        throw field.error(Problem::Required, "is required");
    }
    return field;
}

std::vector<std::pair<std::string, Field>> Field::entries() const {
    require_object();
    std::vector<std::pair<std::string, Field>> entries;
    for (const auto& [key, value] : value_.members()) {
        if (!value.is_null()) {
            entries.emplace_back(key, (*this)[key]);
        }
    }
    return entries;
}

}  // namespace screenhost::api
