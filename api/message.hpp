#pragma once

#include <functional>
#include <map>
#include <memory>

#include "common/budget.hpp"
#include "common/error.hpp"
#include "common/json.hpp"

namespace screenhost {
class TcpStream;
}

namespace screenhost::screens {
class View;
}

namespace screenhost::api {

/// A request's line and headers.
struct Request {
    std::string method;
    /// The path and query as they were sent, still percent-encoded.
    std::string target;
    /// The keys are in lower case.
    std::map<std::string, std::string> headers;
    std::optional<std::uint64_t> content_length;
    /// The address that the request came from.
    std::string peer;

    /// Returns an empty text for a header that the request lacks.
    std::string header(const std::string& lower_case_name) const;
};

/// Gives the next piece of a request's body, valid until the next call; empty at the end.
using BodySource = std::function<std::string_view(const Budget&)>;

/// An image in a JSON reply. Its base64 is written straight into the text, in a tenth of the JSON library's
/// time.
struct Attachment {
    std::string stand_in;
    std::string bytes;
};

struct Reply {
    int status = 200;
    std::map<std::string, std::string> headers;
    /// Bytes that are sent as they are.
    std::string body;
    /// Takes the place of `body` until write_json(), so that it can be masked or read without being parsed.
    Json json;
    /// The images that the JSON has stand-ins for, in the order of those.
    std::vector<Attachment> images;
    /// Takes the place of `body`, and gives pieces that add up to `stream_size`.
    std::function<std::string_view()> stream;
    std::uint64_t stream_size = 0;
    /// If this is set, the connection becomes a WebSocket that carries the view.
    std::shared_ptr<screens::View> view;
    /// Carries a view of another host's screen. It takes the connection over once the head has been sent.
    std::function<void(TcpStream&)> tunnel;
    bool from_other_host = false;

    /// What `body` takes, with the images and their base64.
    std::size_t memory_needed() const;
};

Reply json_reply(const Json& body, int status = 200);
/// Turns the reply's JSON, if it has any, into its body.
void write_json(Reply& reply);
/// Replaces the stand-ins in the body with the images' base64.
void write_images(Reply& reply);
Reply error_reply(const Error& error, const std::string& request_id);
Json error_json(const Error& error, const std::string& request_id);

}  // namespace screenhost::api
