#pragma once

#include "api/field.hpp"
#include "api/message.hpp"
#include "screens/service.hpp"

namespace screenhost::api {

class Cluster;
class Metrics;

/// What every call of one server works with.
struct Server {
    screens::Service& service;
    Cluster& cluster;
    Metrics& metrics;
};

/// The values of a path's parameters, by their names in the OpenAPI file.
using PathParameters = std::map<std::string, std::string>;

/// A call as its handler sees it. It has passed the gate, and its query and body are within the route's
/// limits.
struct Call : Server {
    screens::Pass& pass;
    const Request& request;
    const PathParameters& path;
    const Field query;
    const Field body;
    /// Gives the body of a route whose body is not described as JSON.
    const BodySource& source;
    screens::CallNote& note;
    /// What a repeat with the same Idempotency-Key gets, if the reply itself must not be stored.
    std::optional<Json> stored_reply;
    /// A reply that says what the call did, and shows nothing of the desktop. If a person takes control
    /// during the call, the caller gets this in place of the handler's reply. Without it, the caller gets an
    /// error.
    std::optional<Json> receipt;
    /// Whether that error can say that nothing was done.
    bool only_looked = request.method == "GET";

    /// Says in history what the call does. `detail` may quote the caller, and is used where detail is kept.
    void summarize(std::string summary, std::string detail = "") {
        note.row.summary = std::move(summary);
        note.detailed_summary = std::move(detail);
    }
};

struct Handler {
    /// The operationId in the OpenAPI file.
    std::string operation;
    std::function<Reply(Call&)> handle;
    /// Makes the reply to a repeated call from the stored reply, where that needs a new screenshot.
    std::function<Reply(Call&, Json)> repeat;
};

using Handlers = std::vector<Handler>;

// Each file of api/routes/ gives its handlers.
Handlers account_handlers();
Handlers action_handlers();
Handlers command_handlers();
Handlers file_handlers();
Handlers history_handlers();
Handlers key_handlers();
Handlers mcp_handlers();
Handlers model_handlers();
Handlers operator_handlers();
Handlers people_handlers();
Handlers reading_handlers();
Handlers save_handlers();
Handlers screen_handlers();
Handlers screenshot_handlers();
Handlers secret_handlers();
Handlers turn_handlers();

}  // namespace screenhost::api
