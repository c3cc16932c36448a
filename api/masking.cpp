#include "api/masking.hpp"

#include "api/schema.hpp"

namespace screenhost::api {
namespace {

/// Whether the schema marks the text as an enum value, an id, a time or an image, or as exempt from masking.
bool needs_no_mask(const Json& text, const Json& schema) {
    return is_listed(text, schema) || schema.has("pattern") || schema.has("format") ||
           schema.has("contentEncoding") || schema.has("x-unmasked");
}

}  // namespace

Json ReplyMask::apply(const Json& reply, int status) const {
    return secrets_.empty() ? reply
                            : apply(reply, status < 400 ? route_.reply_schema : error_reply_schema(), {});
}

Json ReplyMask::apply(const Json& value, const Json& described, const Json& unmasked_members) const {
    const Json schema = schema_for(value, described);
    const Json unmasked = schema.has("x-unmasked-members") ? schema["x-unmasked-members"] : unmasked_members;
    if (value.is_string()) {
        return needs_no_mask(value, schema) ? value : Json(screens::masked(value.as_string(), secrets_));
    }
    if (value.is_array()) {
        return Json::array_of(value.items(),
                              [&](const Json& item) { return apply(item, schema["items"], unmasked); });
    }
    if (!value.is_object()) {
        return value;
    }
    Json copy = Json::object();
    for (const auto& [name, member] : value.members()) {
        const bool exempt = member.is_string() && contains(unmasked, name);
        copy.set(name, exempt ? member : apply(member, schema["properties"][name], unmasked));
    }
    return copy;
}

Error ReplyMask::apply(Error error) const {
    // An error can quote the request. On read-only routes, mask only whole secrets, or a caller could guess a
    // secret letter by letter from which prefixes get masked.
    const auto mask = [&](const std::string& text) {
        return route_.access.permission == store::Permission::Read ? screens::masked_if_whole(text, secrets_)
                                                                   : screens::masked(text, secrets_);
    };
    const Json unmasked =
        error_reply_schema()["properties"]["error"]["properties"]["details"]["x-unmasked-members"];
    for (const auto& [name, detail] : std::map(error.details())) {
        if (const auto* text = std::get_if<std::string>(&detail);
            text != nullptr && !contains(unmasked, name)) {
            error = error.with(name, mask(*text));
        }
    }
    return error.saying(mask(error.what()));
}

}  // namespace screenhost::api
