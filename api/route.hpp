#pragma once

#include "api/call.hpp"
#include "api/http/json_body.hpp"

namespace screenhost::api {

/// Whose calls become rows in the screen's history.
enum class Recorded {
    Never,
    /// What a person sees, types and pastes is never stored.
    Keys,
    Always,
};

/// What happens to a second call with the same Idempotency-Key.
enum class Repeats {
    /// It gets the first call's reply.
    Replayed,
    /// It gets the first call's reply. A second run would do no harm, so the call also runs on a disk that is
    /// too full to store its key.
    Harmless,
    /// It runs again. The route has no use for keys, or its reply must not be stored.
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
    /// Such as "/v1/screens/{screen_id}/click", followed by any other path that leads here.
    std::vector<std::string> paths;
    screens::Access access;
    Recorded recorded = Recorded::Never;
    Repeats repeats = Repeats::RunAgain;
    /// The call gives a session for a password.
    bool signs_in = false;
    /// The handler only passes parts of the body on to other routes, which search them for keys and record
    /// them.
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
    /// Whether the route's replies can hold something of the guest's.
    bool reaches_guest() const {
        return access.target == screens::Target::Desktop || access.target == screens::Target::Input;
    }
};

/// The OpenAPI file as JSON text, as it is served.
std::string_view openapi_text();
/// The schema of a reply that holds an error.
Json error_reply_schema();

/// Throws if an operation has no handler, or a handler no operation.
const std::vector<Route>& all_routes();
const Route& route_of(std::string_view operation);

}  // namespace screenhost::api
