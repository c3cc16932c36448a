#pragma once

#include "api/fields.hpp"
#include "api/json_body.hpp"
#include "api/metrics.hpp"
#include "fleet/member.hpp"
#include "screens/service.hpp"

namespace screenhost::api {

/// A call that is through the gate, as its handler sees it.
struct Call {
    screens::Service& service;
    Metrics& metrics;
    /// Null on a host that stands alone.
    fleet::Member* fleet;
    screens::Pass& pass;
    const Request& request;
    const std::string& screen_id;
    /// The path's parameter other than the screen, if it has one.
    const std::string& item_id;
    Fields query;
    Fields body;
    /// For Payload::Stream.
    const BodySource& source;
    screens::CallNote& note;
    /// What a repeat with the same Idempotency-Key gets, if not the reply's own body.
    std::optional<Json> repeat_body;

    /// To be called once the request has been read, before anything is done. Refuses unknown
    /// fields, and gives history its parameters, with those that can be secret hidden.
    void accept();
    /// The second part alone, for a body in someone else's format.
    void record_parameters();
};

enum class Payload {
    Json,
    /// File contents in either direction, a WebSocket, or MCP. These calls do not go through Pistache.
    Stream,
};

enum class Recorded {
    No,
    /// What a person sees, types and pastes is never stored.
    ForKeys,
    Yes,
};

enum class Repeats {
    /// With the same Idempotency-Key, they get the first reply.
    Replayed,
    /// The same, but a second run would do no harm. So the call also runs if a full disk cannot store its
    /// key.
    Harmless,
    /// The reply is a secret that must not be stored, and a second run does no harm.
    RunAgain,
};

struct Route {
    std::string method;
    /// "{screen_id}" names the screen; without it, the body's `screen_id` does if the call needs one.
    /// A path can have one more parameter.
    std::string path;
    /// Its operationId in the OpenAPI file.
    std::string operation;
    screens::Access access;
    /// Whether each call is a row in the screen's history.
    Recorded recorded;
    std::function<Reply(Call&)> handle;
    Payload payload = Payload::Json;
    /// Makes the reply to a repeated call from the stored body, where that is not enough.
    std::function<Reply(Call&, Json)> repeat;
    Repeats repeats = Repeats::Replayed;
    /// It gives a session for a password. So the fleet hears of its success, and the log of a wrong guess.
    bool signs_in = false;
    BodyLimit body_limit = usual_body_limit(method, access);
};

using Routes = std::vector<Route>;

void add_account_routes(Routes& routes);
void add_screen_routes(Routes& routes);
void add_save_routes(Routes& routes);
void add_screenshot_routes(Routes& routes);
void add_action_routes(Routes& routes);
void add_reading_routes(Routes& routes);
void add_tool_routes(Routes& routes);
void add_mcp_routes(Routes& routes);
void add_secret_routes(Routes& routes);
void add_command_routes(Routes& routes);
void add_file_routes(Routes& routes);
void add_people_routes(Routes& routes);
void add_history_routes(Routes& routes);
void add_key_routes(Routes& routes);
void add_host_routes(Routes& routes);
void add_operator_routes(Routes& routes);

const Routes& all_routes();

struct RouteMatch {
    const Route* route = nullptr;
    std::string screen_id;
    std::string item_id;
};

/// Throws NOT_FOUND.
RouteMatch match_route(const std::string& method, const std::vector<std::string>& segments);

}  // namespace screenhost::api
