#include "api/run_handler.hpp"

#include "api/masking.hpp"
#include "api/schema.hpp"

namespace screenhost::api {
namespace {

/// History clips strings to this length, since a paste can be 20 times as long and rows are kept for weeks.
constexpr std::size_t recorded_characters = 5000;

Json for_history(const Json& value, const screens::Mask& secrets) {
    if (value.is_string()) {
        return clip(screens::masked_if_whole(value.as_string(), secrets), recorded_characters);
    }
    if (value.is_array()) {
        return Json::array_of(value.items(), [&](const Json& item) { return for_history(item, secrets); });
    }
    if (!value.is_object()) {
        return value;
    }
    Json copy = Json::object();
    for (const auto& [name, member] : value.members()) {
        copy.set(screens::masked_if_whole(name, secrets), for_history(member, secrets));
    }
    return copy;
}

/// Records the call's parameters for history, hiding secrets, a command's input and the values of `env`.
void record_parameters(Call& call) {
    const Json& body = call.body.json();
    const Json& query = call.query.json();
    Json given = body.size() > 0 ? body : query;
    if (body.size() > 0 && query.size() > 0) {
        given = given.deep_copy().set("query", query);
    }
    Json params = for_history(
        given, given.size() > 0 ? call.service.secrets.of(call.pass.screen().id()) : screens::Mask());
    for (const char* input : {"stdin", "data"}) {
        if (params.has(input)) {
            params.set(input, "[hidden]");
        }
    }
    for (const auto& [name, value] : params["env"].members()) {
        params["env"].set(name, "[hidden]");
    }
    call.note.row.params = params.dump();
}

Reply check_and_handle(const Route& route, Call& call, const std::function<Reply()>& handle) {
    check_request(call.query, route.query_schema);
    check_request(call.body, route.body_schema);
    if (route.recorded != Recorded::Never && !route.relays) {
        record_parameters(call);
    }
    return handle();
}

/// Replaces the reply with Call::receipt or an error if a person took control, the desktop went away or the
/// API key ended during the call. The handler may have seen the desktop after that moment.
Reply withhold_if_interrupted(const Call& call, Reply reply) {
    if (const std::optional<Error> interruption = call.pass.interruption()) {
        if (!call.receipt) {
            throw call.only_looked ? *interruption : interruption->midway();
        }
        return {.status = reply.status, .headers = reply.headers, .json = *call.receipt};
    }
    if (reply.stream) {
        reply.stream = [next = std::move(reply.stream), &pass = call.pass] {
            const std::string_view piece = next();
            pass.check();
            return piece;
        };
    }
    return reply;
}

}  // namespace

Reply run_handler(const Route& route, Call& call, const std::function<Reply()>& handle) {
    if (!route.reaches_guest()) {
        Reply reply = check_and_handle(route, call, handle);
        // Revoking an API key ends its long polls early. They must fail rather than return what they saw.
        if (const std::optional<Error> ending = call.pass.credential_ending();
            ending && route.method == "GET") {
            throw Error(*ending);
        }
        return reply;
    }
    // Read the secrets only after the handler has run, since one may be set while the call waits.
    const auto current_mask = [&] {
        return ReplyMask(route, call.service.secrets.of(call.pass.screen().id()));
    };
    Reply reply;
    try {
        reply = withhold_if_interrupted(call, check_and_handle(route, call, handle));
    } catch (const std::exception& error) {
        throw current_mask().apply(as_error(error));
    }
    if (!route.reply_schema.is_null() && (reply.stream || !reply.body.empty())) {
        throw Error(Code::Internal,
                    "The handler of " + route.operation + " gave bytes, which cannot be masked.");
    }
    const ReplyMask mask = current_mask();
    reply.json = mask.apply(reply.json, reply.status);
    if (call.stored_reply) {
        call.stored_reply = mask.apply(*call.stored_reply, reply.status);
    }
    return reply;
}

}  // namespace screenhost::api
