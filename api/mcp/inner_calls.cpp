#include "api/mcp/inner_calls.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "api/exchange.hpp"

namespace screenhost::api::mcp {
namespace {

std::string query_text(const Json& value) {
    if (!value.is_array()) {
        return value.is_string() ? value.as_string() : value.dump();
    }
    std::string items;
    for (const Json& item : value.items()) {
        items += (items.empty() ? "" : ",") + item.dump();
    }
    return items;
}

}  // namespace

Reply InnerCalls::send(const char* method, const std::string& path, const Json& query, std::string_view body,
                       const std::map<std::string, std::string>& headers) {
    Request request{method, "/v1" + path + "?", headers, body.size(), outer_.request.peer};
    for (const auto& [name, value] : query.members()) {
        if (!value.is_null()) {
            request.target +=
                name + "=" + boost::urls::encode(query_text(value), boost::urls::unreserved_chars) + "&";
        }
    }
    request.target.pop_back();
    for (const char* passed_on :
         {"authorization", "cookie", "origin", "host", "kubi-run", "x-forwarded-for"}) {
        request.headers[passed_on] = outer_.request.header(passed_on);
    }

    Exchange exchange(outer_, std::move(request));
    Reply reply;
    try {
        exchange.page();
        const bool streams = exchange.open().payload == Payload::Stream;
        exchange.arrive();
        const BodySource source = [&](const Budget& /*budget*/) { return std::exchange(body, {}); };
        reply = streams ? exchange.run({}, source) : exchange.run(body);
    } catch (const std::exception& error) {
        reply = exchange.refuse(as_error(error));
    }
    if (reply.status >= 400) {
        throw Refused(Json::parse(reply.body)["error"]);
    }
    // The tool parses the reply, and writes it out again.
    outer_.pass.reserve_memory(4 * reply.stream_size);
    for (std::string_view piece = " ";
         reply.stream && reply.body.size() < reply.stream_size && !piece.empty();) {
        reply.body += piece = reply.stream().substr(0, reply.stream_size - reply.body.size());
    }
    reply.stream = nullptr;
    std::move(reply.images.begin(), reply.images.end(), std::back_inserter(images));
    return reply;
}

}  // namespace screenhost::api::mcp
