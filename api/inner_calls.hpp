#pragma once

#include "api/call.hpp"

namespace screenhost::api {

/// An inner call has answered with an error.
struct Refused : std::runtime_error {
    explicit Refused(Reply with)
        : runtime_error(with.json["error"]["message"].as_string()), reply(std::move(with)) {}

    Reply reply;
};

struct InnerCall {
    /// The operationId in the OpenAPI file.
    std::string_view operation;
    PathParameters path;
    /// Members that are null are left out.
    Json query;
    Json body = Json::object();
    /// By lower-case name.
    std::map<std::string, std::string> headers;
    /// The body of an upload.
    std::string_view bytes;
};

/// Makes REST calls within this process, for an MCP tool or a model's turn. Each passes the gate and is a row
/// in history, as if the caller had made it.
class InnerCalls {
public:
    explicit InnerCalls(const Call& outer) : outer_(outer) {}

    const Call& outer() const { return outer_; }
    /// Throws Refused for an error. A streamed reply is read into `body`.
    Reply send(InnerCall call);

    /// The images of all the replies so far, in order. The outer reply must take them.
    std::vector<Attachment> images;

private:
    const Call& outer_;
};

}  // namespace screenhost::api
