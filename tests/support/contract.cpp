#include "tests/support/contract.hpp"

#include <set>

#include <regex.h>

#include "common/crypto.hpp"
#include "common/system/fd.hpp"
#include "common/text.hpp"
#include "common/time.hpp"
#include "tests/support/server.hpp"

namespace screenhost::test {
namespace {

struct Mismatch : std::runtime_error {
    Mismatch(const std::string& where, const std::string& what)
        : runtime_error("Not as in openapi.yaml: " + where + " " + what) {}
};

void demand(bool holds, const std::string& where, const std::string& what) {
    if (!holds) {
        throw Mismatch(where, what);
    }
}

Json resolved(const Json& node) {
    if (!node.has("$ref")) {
        return node;
    }
    Json target = openapi();
    for (const std::string& step : split(node["$ref"].as_string().substr(2), '/')) {
        target = target[step];
    }
    demand(target.is_object(), node.dump(), "leads nowhere");
    return target;
}

bool has_type(const Json& value, const Json& type) {
    if (type.is_array()) {
        const std::vector<Json> types = type.items();
        return std::any_of(types.begin(), types.end(), [&](const Json& one) { return has_type(value, one); });
    }
    const std::map<std::string, bool> types = {{"null", value.is_null()},     {"boolean", value.is_bool()},
                                               {"integer", value.is_int()},   {"number", value.is_number()},
                                               {"string", value.is_string()}, {"array", value.is_array()},
                                               {"object", value.is_object()}};
    return types.at(type.as_string());
}

bool matches_pattern(const std::string& text, const std::string& pattern) {
    regex_t regex;
    demand(regcomp(&regex, pattern.c_str(), REG_EXTENDED | REG_NOSUB) == 0, pattern, "is no pattern");
    const bool found = regexec(&regex, text.c_str(), 0, nullptr, 0) == 0;
    regfree(&regex);
    return found;
}

void check_value(const Json& value, const Json& schema, const std::string& where);

void check_one_of(const Json& value, const Json& choices, const std::string& where) {
    int matches = 0;
    std::string reasons;
    for (const Json& choice : choices.items()) {
        try {
            check_value(value, choice, where);
            ++matches;
        } catch (const Mismatch& mismatch) {
            reasons.append("\n  ").append(mismatch.what());
        }
    }
    demand(matches == 1, where, "fits " + std::to_string(matches) + " choices" + reasons);
}

void check_members(const Json& value, const Json& schema, const std::string& where) {
    for (const Json& name : schema["required"].items()) {
        demand(value.has(name.as_string()), where, "lacks " + name.dump());
    }
    if (schema.has("properties") || schema.has("additionalProperties")) {
        for (const auto& [name, member] : value.members()) {
            const Json rule =
                schema["properties"].has(name) ? schema["properties"][name] : schema["additionalProperties"];
            demand(rule.is_object(), where, "has the undescribed field " + name);
            check_value(member, rule, std::string(where).append(".").append(name));
        }
    }
}

double measure(const Json& value) {
    if (value.is_string()) {
        return static_cast<double>(count_characters(value.as_string()));
    }
    return value.is_number() ? value.as_double() : static_cast<double>(value.size());
}

void check_value(const Json& value, const Json& schema, const std::string& where) {
    static const std::set<std::string> elsewhere = {"description", "default",    "contentEncoding",
                                                    "required",    "properties", "additionalProperties"};
    static const std::set<std::string> lower_limits = {"minimum", "minLength", "minItems"};
    static const std::set<std::string> upper_limits = {"maximum", "maxLength", "maxItems", "maxProperties"};
    for (const auto& [keyword, rule] : schema.members()) {
        bool holds = true;
        if (keyword == "$ref") {
            check_value(value, resolved(schema), where);
        } else if (keyword == "oneOf") {
            check_one_of(value, rule, where);
        } else if (keyword == "items") {
            for (const Json& item : value.items()) {
                check_value(item, rule, where + "[]");
            }
        } else if (keyword == "type") {
            holds = has_type(value, rule);
        } else if (keyword == "const") {
            holds = value == rule;
        } else if (keyword == "enum") {
            const std::vector<Json> choices = rule.items();
            holds = std::find(choices.begin(), choices.end(), value) != choices.end();
        } else if (keyword == "pattern") {
            holds = !value.is_string() || matches_pattern(value.as_string(), rule.as_string());
        } else if (keyword == "format") {
            holds = !value.is_string() || (parse_time(value.as_string()) && value.as_string().ends_with('Z'));
        } else if (lower_limits.contains(keyword)) {
            holds = value.is_null() || measure(value) >= rule.as_double();
        } else if (upper_limits.contains(keyword)) {
            holds = value.is_null() || measure(value) <= rule.as_double();
        } else {
            demand(elsewhere.contains(keyword) || keyword.starts_with("x-"), where,
                   "uses " + keyword + ", which this check does not know");
        }
        if (!holds) {
            throw Mismatch(where,
                           "is " + clip(value.dump(), 100) + ", against " + keyword + " " + rule.dump());
        }
    }
    if (value.is_object()) {
        check_members(value, schema, where);
    }
}

/// Null for a call that the file does not have.
Json operation_of(const std::string& method, const std::string& path) {
    std::vector<std::string> segments = split(lower_case(path.substr(0, path.find('?'))), '/');
    std::erase(segments, "");
    for (const auto& [pattern, item] : openapi()["paths"].members()) {
        const std::vector<std::string> wanted = split("v1" + pattern, '/');
        if (std::equal(
                wanted.begin(), wanted.end(), segments.begin(), segments.end(),
                [](const std::string& a, const std::string& b) { return a == b || a.starts_with('{'); })) {
            return item[lower_case(method)];
        }
    }
    return {};
}

}  // namespace

const Json& openapi() {
    static const Json file =
        Json::parse(read_file(std::filesystem::path(program).parent_path() / "api/openapi.json"));
    return file;
}

void check_reply(const std::string& method, const std::string& path, const cli::HttpReply& reply) {
    const std::string call = method + " " + path + " -> " + std::to_string(reply.status);
    const auto header = [&](const std::string& name) {
        const auto found = reply.headers.find(lower_case(name));
        return found != reply.headers.end() ? found->second : "";
    };
    demand(is_id(header("Request-Id"), "req"), call, "has no Request-Id");
    const Json described = reply.status >= 400 && !reply.body.starts_with(R"({"jsonrpc")")
                               ? openapi()["components"]["responses"]["Error"]
                               : operation_of(method, path)["responses"][std::to_string(reply.status)];
    demand(described.is_object(), call, "is not described");
    for (const auto& [name, rule] : described["headers"].members()) {
        if (rule.has("required") || !header(name).empty()) {
            demand(!header(name).empty(), call, "lacks the header " + name);
            check_value(header(name), rule["schema"], name);
        }
    }
    const Json content = described["content"][header("Content-Type")];
    demand(content.is_object() || (!described.has("content") && reply.body.empty()), call,
           "has the type " + header("Content-Type"));
    if (content.has("schema")) {
        check_value(reply.json(), content["schema"], call + " body");
    }
}

void check_request(const std::string& method, const std::string& path, const Json& body) {
    const Json schema = operation_of(method, path)["requestBody"]["content"]["application/json"]["schema"];
    demand(schema.is_object(), method + " " + path, "takes no JSON body");
    check_value(body, schema, method + " " + path + " request");
}

}  // namespace screenhost::test
