#include "api/streams/conversation.hpp"

#include "common/text.hpp"

namespace screenhost::api {

void require_websocket(const Request& request) {
    if (lower_case(request.header("upgrade")) != "websocket" ||
        request.header("sec-websocket-version") != "13" || request.header("sec-websocket-key").empty()) {
        throw invalid("Upgrade", Problem::Required,
                      "This route needs a WebSocket, version 13. A proxy must pass the Upgrade header on.");
    }
}

Closing closing_after(const Error& error) {
    switch (error.code()) {
        case Code::InvalidArgument:
            return {CloseCode::ClientsFault, error.what()};
        case Code::Unauthenticated:
            return {CloseCode::CredentialEnded, error.what()};
        case Code::ScreenNotRunning:
            return {CloseCode::ScreenStopped, error.what()};
        case Code::ControlHeld:
            return {CloseCode::ControlTaken, "A person has taken control of the screen."};
        default:
            return {CloseCode::Failure, error.what()};
    }
}

}  // namespace screenhost::api
