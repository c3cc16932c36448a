#pragma once

#include "api/call.hpp"
#include "api/http/json_body.hpp"

namespace screenhost::api {

/// Whose calls become rows in the screen's history.
enum class Recorded {
    Never,
    /// Only calls made with an API key. What a person sees, types and pastes is never stored.
    Keys,
    Always,
};

/// What happens to a second call with the same Idempotency-Key.
enum class Repeats {
    /// The second call gets the first call's reply.
    Replayed,
    /// Like Replayed, but running twice would do no harm. So the call may also run when the disk is too full
    /// to store its Idempotency-Key.
    Harmless,
    /// The Idempotency-Key is ignored, because the route does not need it or its reply must not be stored.
    RunAgain,
};

constexpr auto names_of(Recorded /*tag*/) {
    return make_names("never", "keys", "always");
}

constexpr auto names_of(Repeats /*tag*/) {
    return make_names("replayed", "harmless", "run_again");
}

/// One operation of api/openapi.yaml, with its handler. The top of that file explains the `x-` fields.
struct Route : Handler {
    std::string method;
    /// The main path, such as "/v1/screens/{screen_id}/click", and then any alias.
    std::vector<std::string> paths;
    screens::Access access;
    Recorded recorded = Recorded::Never;
    Repeats repeats = Repeats::RunAgain;
    /// Whether the route exchanges a password for a session.
    bool signs_in = false;
    /// Whether the handler only passes parts of the body on to other routes. Those routes then scan the parts
    /// for API keys and record them in history.
    bool relays = false;
    /// Any host of a fleet could run the call, so the cluster chooses one.
    bool runs_on_any_host = false;

    Json query_schema;
    /// Null if the handler reads the body itself, as it arrives.
    Json body_schema;
    BodyLimit body_limit;
    /// Null unless a successful reply is JSON.
    Json reply_schema;

    bool names_screen_in_path() const { return paths.front().find("{screen_id}") != std::string::npos; }
    /// Whether the route's replies can contain data from the guest.
    bool reaches_guest() const {
        return access.target == screens::Target::Desktop || access.target == screens::Target::Input;
    }
};

/// The OpenAPI file as JSON text, as it is served.
std::string_view openapi_text();
/// The schema of a reply that holds an error.
Json error_reply_schema();

/// Throws if an operation in the OpenAPI file has no handler, or if a handler has no operation.
const std::vector<Route>& all_routes();
const Route& route_of(std::string_view operation);

}  // namespace screenhost::api
