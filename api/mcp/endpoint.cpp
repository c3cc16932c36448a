// MCP over Streamable HTTP, with no sessions and no event streams. Up to the revision 2025-11-25, a client
// begins with `initialize`. From 2026-07-28 on, each request names its revision itself.

#include "api/identity.hpp"
#include "api/mcp/tools.hpp"
#include "api/route.hpp"

namespace screenhost::api {
namespace mcp {
namespace {

const std::vector<std::string> early_revisions = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
const std::string stateless_revision = "2026-07-28";
const std::string meta_prefix = "io.modelcontextprotocol/";
constexpr std::size_t max_batch = 20;

enum class RpcError {
    Unreadable = -32700,
    NoRequest = -32600,
    NoMethod = -32601,
    BadParameters = -32602,
    WrongHeader = -32020,
    WrongRevision = -32022
};

struct Answer {
    int status = 200;
    /// Null for a notification, which gets no response.
    Json message;
};

Answer refusal(int status, const Json& id, RpcError fault, const std::string& text, const Json& data = {}) {
    Json error = Json::object({{"code", static_cast<int>(fault)}, {"message", text}});
    Json message =
        Json::object({{"jsonrpc", "2.0"}, {"error", data.is_null() ? error : error.set("data", data)}});
    return {status, id.is_null() ? message : message.set("id", id)};
}

class Message {
public:
    Message(InnerCalls& calls, Json message) : calls_(calls), message_(std::move(message)) {}

    Answer answer() {
        if (message_["jsonrpc"] != "2.0" || (message_.has("id") && !id_.is_string() && !id_.is_int()) ||
            !(message_["method"].is_string() || message_.has("result") || message_.has("error"))) {
            return refusal(400, {}, RpcError::NoRequest, "This is not a JSON-RPC 2.0 message.");
        }
        if (!message_.has("id") || !message_.has("method")) {
            return {202};
        }
        if (std::optional<Answer> wrong = check_revision()) {
            return *wrong;
        }
        const Json method = message_["method"];
        const Json capabilities = Json::object({{"tools", Json::object()}});
        if (method == "tools/call") {
            return call();
        }
        if (method == "tools/list") {
            return result(cacheable(Json::object({{"tools", manual()["tools"]}})));
        }
        if (stateless_ && method == "server/discover") {
            return result(cacheable(Json::object({{"supportedVersions", Json::array({stateless_revision})},
                                                  {"capabilities", capabilities},
                                                  {"instructions", manual()["instructions"]}})));
        }
        if (!stateless_ && method == "initialize") {
            const Json wanted = parameters_["protocolVersion"];
            return result(
                Json::object({{"protocolVersion", is_early(wanted) ? wanted : Json(early_revisions.front())},
                              {"capabilities", capabilities},
                              {"serverInfo", server_info()},
                              {"instructions", manual()["instructions"]}}));
        }
        if (!stateless_ && method == "ping") {
            return result(Json::object());
        }
        return refusal(stateless_ ? 404 : 200, id_, RpcError::NoMethod,
                       "This server has tools, and no method " + clip(method.dump(), 80) + ".");
    }

private:
    static Json server_info() {
        return Json::object({{"name", "screenhost"}, {"version", SCREENHOST_VERSION}});
    }

    static bool is_early(const Json& revision) {
        return std::find(early_revisions.begin(), early_revisions.end(), revision) != early_revisions.end();
    }

    std::string header(const char* name) const { return calls_.outer().request.header(name); }

    std::optional<Answer> check_revision() const {
        const std::string stated = header("mcp-protocol-version");
        const Json requested = stateless_ ? revision_ : Json(stated);
        if (stateless_ && (!revision_.is_string() ||
                           !parameters_["_meta"][meta_prefix + "clientCapabilities"].is_object())) {
            return refusal(400, id_, RpcError::BadParameters,
                           "_meta must have the protocol's version and the client's capabilities.");
        }
        const Json name = parameters_["name"];
        if (stateless_ && (revision_ != stated || message_["method"] != header("mcp-method") ||
                           (message_["method"] == "tools/call" && name != header("mcp-name")))) {
            return refusal(400, id_, RpcError::WrongHeader,
                           "MCP-Protocol-Version, Mcp-Method and Mcp-Name must repeat what the body says.");
        }
        if (stateless_ ? requested != stateless_revision : !stated.empty() && !is_early(requested)) {
            return refusal(
                400, id_, RpcError::WrongRevision, "This server does not speak that revision of MCP.",
                Json::object({{"requested", requested}, {"supported", Json::array({stateless_revision})}}));
        }
        return std::nullopt;
    }

    Answer call() {
        const Json name = parameters_["name"];
        const Json arguments = parameters_["arguments"].is_null() ? Json::object() : parameters_["arguments"];
        if (!name.is_string() || !arguments.is_object()) {
            return refusal(200, id_, RpcError::BadParameters,
                           "tools/call takes a name, and an object of arguments.");
        }
        const std::optional<Json> done = call_tool(calls_, name.as_string(), arguments);
        return done ? result(*done)
                    : refusal(200, id_, RpcError::BadParameters,
                              "There is no tool " + clip(name.dump(), 80) + ". tools/list has them.");
    }

    Json cacheable(Json list) const {
        return stateless_ ? list.set("ttlMs", 3'600'000).set("cacheScope", "public") : list;
    }

    Answer result(Json value) const {
        if (stateless_) {
            value.set("resultType", "complete")
                .set("_meta", Json::object({{meta_prefix + "serverInfo", server_info()}}));
        }
        return {200, Json::object({{"jsonrpc", "2.0"}, {"id", id_}, {"result", value}})};
    }

    InnerCalls& calls_;
    const Json message_;
    const Json id_ = message_["id"];
    const Json parameters_ = message_["params"];
    const Json revision_ = parameters_["_meta"][meta_prefix + "protocolVersion"];
    const bool stateless_ = !revision_.is_null() || header("mcp-protocol-version") == stateless_revision;
};

Answer answer_all(InnerCalls& calls, std::string_view body) {
    Json given;
    try {
        given = Json::parse(without_bom(body));
    } catch (const Error& error) {
        return refusal(400, {}, RpcError::Unreadable, error.what());
    }
    if (!given.is_array() || given.size() == 0 || given.size() > max_batch) {
        return Message(calls, given).answer();
    }
    // Allow only one tool call in a batch, since two could exceed the request's time limit.
    if (const std::vector<Json> all = given.items();
        std::count_if(all.begin(), all.end(), [](const Json& one) { return one["method"] == "tools/call"; }) >
        1) {
        return refusal(400, {}, RpcError::NoRequest,
                       "An array can have one tools/call. Send each by itself.");
    }
    Json answers = Json::array();
    for (const Json& each : given.items()) {
        if (const Json message = Message(calls, each).answer().message; !message.is_null()) {
            answers.push(message);
        }
    }
    return answers.size() > 0 ? Answer{200, answers} : Answer{202};
}

Reply serve(Call& call) {
    refuse_other_origins(call.service.context.settings, call.request);
    InnerCalls calls(call);
    const Answer answer = answer_all(
        calls, read_json_body(call.source, call.request.content_length, route_of("callMcp").body_limit,
                              *call.pass.memory(), call.pass.budget()));
    Reply reply = answer.message.is_null() ? Reply{answer.status} : json_reply(answer.message, answer.status);
    reply.images = std::move(calls.images);
    return reply;
}

Reply refuse_stream(Call& call) {
    Reply reply =
        error_reply(Error(Code::NotFound, "This MCP server has no event stream and no sessions. Send POST."),
                    call.pass.request_id());
    reply.status = 405;
    reply.headers["Allow"] = "POST";
    return reply;
}

}  // namespace
}  // namespace mcp

Handlers mcp_handlers() {
    return {{"callMcp", mcp::serve},
            {"openMcpStream", mcp::refuse_stream},
            {"endMcpSession", mcp::refuse_stream}};
}

}  // namespace screenhost::api
