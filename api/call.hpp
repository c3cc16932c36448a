#pragma once

#include "api/field.hpp"
#include "api/message.hpp"
#include "screens/service.hpp"

namespace screenhost::api {

class Cluster;
class Metrics;

/// The server-wide objects that all calls share.
struct Server {
    screens::Service& service;
    Cluster& cluster;
    Metrics& metrics;
};

/// The values of a path's parameters, by their names in the OpenAPI file.
using PathParameters = std::map<std::string, std::string>;

/// A call as its handler sees it. screens::Gate has admitted it, and its query and body have been checked
/// against the route's schemas.
struct Call : Server {
    screens::Pass& pass;
    const Request& request;
    const PathParameters& path;
    const Field query;
    const Field body;
    /// Reads the body in pieces. Only for routes that have no JSON body schema, such as an upload.
    const BodySource& source;
    screens::CallNote& note;
    /// Set this if the real reply must not be stored. A retry with the same Idempotency-Key gets this value.
    std::optional<Json> stored_reply;
    /// A fallback reply that says what the call did, but shows nothing of the desktop. It replaces the
    /// handler's reply if a person takes control during the call. If it is unset, the caller then gets an
    /// error.
    std::optional<Json> receipt;
    /// Whether the call changed nothing, so that an error for an interruption can say "not applied".
    bool only_looked = request.method == "GET";

    /// Sets the call's history summary. `detail` may quote the request, so it needs `history_detail` on.
    void summarize(std::string summary, std::string detail = "") {
        note.row.summary = std::move(summary);
        note.detailed_summary = std::move(detail);
    }
};

struct Handler {
    /// The operationId in the OpenAPI file.
    std::string operation;
    std::function<Reply(Call&)> handle;
    /// Optional. Builds the reply to a retry from the stored reply, by adding a new screenshot.
    std::function<Reply(Call&, Json)> repeat;
};

using Handlers = std::vector<Handler>;

// Each of these returns the handlers of one file in api/routes/ or api/mcp/.
Handlers account_handlers();
Handlers action_handlers();
Handlers browser_handlers();
Handlers command_handlers();
Handlers file_handlers();
Handlers folder_handlers();
Handlers history_handlers();
Handlers key_handlers();
Handlers mcp_handlers();
Handlers model_handlers();
Handlers network_handlers();
Handlers operator_handlers();
Handlers people_handlers();
Handlers reading_handlers();
Handlers save_handlers();
Handlers screen_handlers();
Handlers screenshot_handlers();
Handlers secret_handlers();
Handlers turn_handlers();

}  // namespace screenhost::api
