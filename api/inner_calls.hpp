#pragma once

#include "api/call.hpp"

namespace screenhost::api {

/// Thrown by InnerCalls::send() when the call's reply is an error.
struct Refused : std::runtime_error {
    explicit Refused(Reply with)
        : runtime_error(with.json["error"]["message"].as_string()), reply(std::move(with)) {}

    Reply reply;
};

struct InnerCall {
    /// The operationId in the OpenAPI file.
    std::string_view operation;
    PathParameters path;
    /// The query parameters, as an object. Null members are left out.
    Json query;
    Json body = Json::object();
    /// Header names must be in lower case.
    std::map<std::string, std::string> headers;
    /// The body of an upload.
    std::string_view bytes;
};

/// Makes REST calls within this process, for an MCP tool or a model's turn. Each gets the usual access checks
/// and is recorded in history, as if the client had made it directly.
class InnerCalls {
public:
    explicit InnerCalls(const Call& outer) : outer_(outer) {}

    const Call& outer() const { return outer_; }
    /// Throws Refused for an error. A streamed reply is read into `body`.
    Reply send(InnerCall call);

    /// The images of all the replies so far, in order. The caller must move them into the outer reply.
    std::vector<Attachment> images;

private:
    const Call& outer_;
};

}  // namespace screenhost::api
