#include "api/inner_calls.hpp"

#include "api/exchange.hpp"

namespace screenhost::api {
namespace {

/// Converts the values to strings, as in a real URL's query, so that the call can also be forwarded.
Json as_query(const Json& values) {
    Json query = Json::object();
    for (const auto& [name, value] : values.members()) {
        std::string items;
        for (const Json& item : value.is_array() ? value.items() : std::vector{value}) {
            items += (items.empty() ? "" : ",") + (item.is_string() ? item.as_string() : item.dump());
        }
        if (!value.is_null()) {
            query.set(name, items);
        }
    }
    return query;
}

}  // namespace

Reply InnerCalls::send(InnerCall call) {
    const Route& route = route_of(call.operation);
    Request request{route.method, "", std::move(call.headers), call.bytes.size(), outer_.request.peer};
    for (const char* passed_on :
         {"authorization", "cookie", "origin", "host", "kubi-run", "x-forwarded-for"}) {
        request.headers[passed_on] = outer_.request.header(passed_on);
    }
    Exchange exchange(outer_, std::move(request));
    const BodySource source = [&](const Budget& /*budget*/) { return std::exchange(call.bytes, {}); };
    Reply reply = exchange.serve(route, std::move(call.path), as_query(call.query), call.body,
                                 route.body_schema.is_null() ? source : BodySource());
    if (const auto stream = std::exchange(reply.stream, nullptr)) {
        // Reserve 4 times the size, since the outer call parses the reply and serializes it again.
        const std::uint64_t size = reply.stream_size.value();
        outer_.pass.reserve_memory(4 * size);
        for (std::string_view piece = " "; reply.body.size() < size && !piece.empty();) {
            piece = stream().substr(0, size - reply.body.size());
            reply.body += piece;
        }
    }
    // A reply forwarded from another host has its JSON as unparsed text.
    if (!reply.body.empty() && (reply.status >= 400 || !route.reply_schema.is_null())) {
        reply.json = Json::parse(std::exchange(reply.body, {}));
    }
    std::ranges::move(reply.images, std::back_inserter(images));
    reply.images.clear();
    if (reply.status >= 400) {
        throw Refused(std::move(reply));
    }
    return reply;
}

}  // namespace screenhost::api
