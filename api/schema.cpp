#include "api/schema.hpp"

#include <set>

#include <fmt/format.h>

namespace screenhost::api {
namespace {

bool allows_type(const Json& schema, const char* type) {
    return schema["type"].is_array() ? contains(schema["type"], type) : schema["type"] == type;
}

template <typename Number>
Number limit_of(const Json& schema, const char* keyword, Number otherwise) {
    return schema.has(keyword) ? static_cast<Number>(schema[keyword].as_double()) : otherwise;
}

void check_object(const Field& object, const Json& schema) {
    const Json properties = schema["properties"];
    const Json others = schema["additionalProperties"];
    const std::size_t most = limit_of(schema, "maxProperties", SIZE_MAX);
    if (!object.json().is_object()) {
        throw object.error(Problem::Malformed, "must be an object");
    }
    if (object.json().size() > most) {
        throw object.error(Problem::TooLong,
                           fmt::format("has {} entries, and the limit is {}", object.json().size(), most));
    }
    if (others == false) {
        refuse_unknown_fields(object, properties);
    }
    for (const auto& [name, value] : object.json().members()) {
        check_request(object[name], properties.has(name) ? properties[name] : others);
    }
    for (const Json& required : schema["required"].items()) {
        const std::string name = required.as_string();
        if (!allows_type(properties[name], "null")) {
            object.require(name);
        } else if (!object.json().has(name)) {
            // Null has a meaning here, such as "every screen", so a missing field must not count as null.
            throw invalid(
                object[name].name(), Problem::Required,
                fmt::format("'{}' is required. {}", name, properties[name]["description"].as_string()));
        }
    }
}

void check_choice(const Field& field, const Json& schema) {
    std::vector<std::string> words;
    for (const Json& word : schema["enum"].items()) {
        words.push_back(word.as_string());
    }
    if (schema.has("x-also") && field.is(schema["x-also"].as_string())) {
        return;
    }
    try {
        field.index_in({words.begin(), words.end()});
    } catch (const Error& error) {
        throw schema.has("description")
            ? error.saying(error.what() + (" " + schema["description"].as_string()))
            : error;
    }
}

/// Called when no `oneOf` alternative fits. If they differ by `type`, throws an error that lists the types.
void refuse_unknown_type(const Field& field, const Json& schema) {
    Json types = Json::array();
    for (const Json& alternative : schema["oneOf"].items()) {
        const Json tag = alternative["properties"]["type"];
        for (const Json& type : tag.has("const") ? std::vector{tag["const"]} : tag["enum"].items()) {
            types.push(type);
        }
    }
    if (types.size() > 0) {
        check_choice(field.require("type"), Json::object({{"enum", types}}));
    }
}

void check_text(const Field& field, const Json& schema) {
    if (field.any_text(limit_of(schema, "maxLength", usual_max_length))->empty() && schema.has("minLength")) {
        throw field.error(Problem::OutOfRange, "must not be empty");
    }
    if (const Json sizes = schema["x-sizes"]; sizes.is_object() && !field.is("full")) {
        const Size size = field.size().value();
        const Size min = Field(sizes["from"]).size().value();
        const Size max = Field(sizes["to"]).size().value();
        if (size.width < min.width || size.width > max.width || size.height < min.height ||
            size.height > max.height) {
            throw field.error(
                Problem::OutOfRange,
                fmt::format("must be from {} to {}", sizes["from"].as_string(), sizes["to"].as_string()));
        }
    }
}

}  // namespace

void refuse_unknown_fields(const Field& object, const Json& properties) {
    for (const auto& [name, value] : object.json().members()) {
        if (properties.has(name)) {
            continue;
        }
        std::set<std::string> known;
        for (const auto& property : properties.members()) {
            known.insert(property.first);
        }
        const char* kind = object.notation() == Notation::Query ? "query parameter" : "field";
        const std::string hint =
            known.empty() ? "There are none here" : fmt::format("Known here: {}", fmt::join(known, ", "));
        throw object[name].error(Problem::UnknownField, fmt::format("is not a known {}. {}", kind, hint));
    }
}

bool contains(const Json& list, const Json& value) {
    return std::ranges::count(list.items(), value) > 0;
}

bool is_listed(const Json& value, const Json& schema) {
    return (schema.has("const") && schema["const"] == value) || contains(schema["enum"], value);
}

Json schema_for(const Json& value, const Json& schema) {
    if (!schema.has("oneOf")) {
        return schema;
    }
    const auto in_lower_case = [](const Json& word) {
        return word.is_string() ? Json(lower_case(word.as_string())) : word;
    };
    for (const Json& alternative : schema["oneOf"].items()) {
        // Actions are told apart by their `type`.
        const Json tag = alternative["properties"]["type"];
        const bool fits = value.is_object()
                              ? allows_type(alternative, "object") &&
                                    (tag.is_null() || is_listed(in_lower_case(value["type"]), tag))
                              : is_listed(in_lower_case(value), alternative) ||
                                    allows_type(alternative, value.is_array() ? "array" : "number");
        if (fits) {
            return alternative;
        }
    }
    return {};
}

void check_request(const Field& field, const Json& described) {
    const Json schema = schema_for(field.json(), described);
    if (field && schema.is_null()) {
        refuse_unknown_type(field, described);
    }
    if (!field || !schema.is_object()) {
        return;
    }
    const double min = limit_of(schema, "minimum", -HUGE_VAL);
    const double max = limit_of(schema, "maximum", HUGE_VAL);
    if (allows_type(schema, "object")) {
        check_object(field, schema);
    } else if (allows_type(schema, "array")) {
        for (const Field& item :
             field.list(limit_of(schema, "minItems", 0UL), limit_of(schema, "maxItems", SIZE_MAX))) {
            check_request(item, schema["items"]);
        }
    } else if (allows_type(schema, "boolean")) {
        field.boolean();
    } else if (schema.has("x-coordinate")) {
        // Skip the range check. The screen does it later, and reports COORDINATE_OUT_OF_RANGE.
        field.integer();
    } else if (allows_type(schema, "integer") || allows_type(schema, "number")) {
        field.number(min, max);
    } else if (schema.has("enum")) {
        check_choice(field, schema);
    } else if (allows_type(schema, "string") && !(field.json().is_bool() && schema.has("x-or-boolean"))) {
        check_text(field, schema);
    }
}

}  // namespace screenhost::api
