#include "api/masking.hpp"

namespace screenhost::api {
namespace {

/// Whether a member's text is never the guest's: an id, a time, or a word of the API. Masking would spoil it
/// whenever a short secret, such as a PIN, happened to be in it. Any member that is not listed is masked.
bool is_own_text(std::string_view name, const Json& holder) {
    static const std::set<std::string_view> names = {
        "id", "element", "window", "next", "sha256", "type", "status", "state", "states", "result", "op",
        "code", "outcome", "field", "problem", "format", "encoding", "mime_type", "mimeType", "media_type",
        // These stand in for an image.
        "data", "image_url",
        // These are masked as they come, byte for byte.
        "stdout", "stderr"};
    // A tree's text is made of ids, boxes, and the texts that DesktopReader has masked.
    return names.contains(name) || name.ends_with("_id") || name.ends_with("_at") ||
           (name == "text" && holder.has("elements"));
}

class ReplyMask {
public:
    ReplyMask(const Call& call, const screens::Access& access)
        : secrets_(call.service.secrets.of(call.screen_id)),
          only_reads_(access.permission == store::Permission::Read) {}

    void apply(Call& call, Reply& reply) const {
        const auto type = reply.headers.find("Content-Type");
        if (!secrets_.empty() && type != reply.headers.end() && type->second == "application/json") {
            reply.body = json_reply(apply(Json::parse(reply.body))).body;
        }
        if (!secrets_.empty() && call.repeat_body) {
            call.repeat_body = apply(*call.repeat_body);
        }
    }

    Error apply(Error error) const {
        // An error can quote the request. A key that only reads must not get to try out the starts of a
        // value.
        const auto mask = [&](const std::string& text) {
            return only_reads_ ? screens::masked_if_whole(text, secrets_) : screens::masked(text, secrets_);
        };
        for (const auto& [name, detail] : std::map(error.details())) {
            if (const auto* text = std::get_if<std::string>(&detail); text && !is_own_text(name, {})) {
                error = error.with(name, mask(*text));
            }
        }
        return error.saying(mask(error.what()));
    }

private:
    Json apply(const Json& value, bool own_text = false) const {
        if (value.is_string()) {
            return own_text ? value : Json(screens::masked(value.as_string(), secrets_));
        }
        if (value.is_array()) {
            return Json::array_of(value.items(), [&](const Json& item) { return apply(item, own_text); });
        }
        if (!value.is_object()) {
            return value;
        }
        Json copy = Json::object();
        for (const auto& [name, member] : value.members()) {
            copy.set(name, apply(member, is_own_text(name, value)));
        }
        return copy;
    }

    const screens::Mask secrets_;
    const bool only_reads_;
};

Reply with_mask(Call& call, const screens::Access& access, const std::function<Reply()>& handle) {
    // The secrets are read afterwards, as one can be set while a call waits.
    Reply reply;
    try {
        reply = handle();
    } catch (const std::exception& error) {
        throw ReplyMask(call, access).apply(as_error(error));
    }
    ReplyMask(call, access).apply(call, reply);
    return reply;
}

}  // namespace

void mask_replies_of(Route& route) {
    if (route.access.target != screens::Target::Desktop && route.access.target != screens::Target::Input) {
        return;
    }
    route.handle = [access = route.access, handle = std::move(route.handle)](Call& call) {
        return with_mask(call, access, [&] { return handle(call); });
    };
    if (route.repeat) {
        route.repeat = [access = route.access, repeat = std::move(route.repeat)](Call& call, Json stored) {
            return with_mask(call, access, [&] { return repeat(call, std::move(stored)); });
        };
    }
}

}  // namespace screenhost::api
