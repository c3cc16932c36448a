#pragma once

#include <functional>
#include <map>
#include <memory>

#include "common/budget.hpp"
#include "common/error.hpp"
#include "common/json.hpp"

namespace screenhost {
class Duplex;
}

namespace screenhost::api {

class Conversation;

/// A request's line and headers.
struct Request {
    std::string method;
    /// The path and query as they were sent, still percent-encoded.
    std::string target;
    /// Header names are in lower case.
    std::map<std::string, std::string> headers;
    std::optional<std::uint64_t> content_length;
    /// The address that the request came from.
    std::string peer;

    /// Returns the header's value, or "" if the request lacks it.
    std::string header(const std::string& lower_case_name) const;
};

/// Returns the next piece of a request's body, or an empty one at the end. It is valid until the next call.
using BodySource = std::function<std::string_view(const Budget&)>;

/// An image in a JSON reply. The JSON holds the placeholder `stand_in`, which write_images() replaces with
/// base64 after serializing. That is ten times as fast as passing the base64 through the JSON library.
struct Attachment {
    std::string stand_in;
    std::string bytes;
};

struct Reply {
    int status = 200;
    std::map<std::string, std::string> headers;
    /// Bytes that are sent as they are.
    std::string body;
    /// A JSON body, kept as a value so that it can be masked or read. write_json() serializes it into `body`.
    Json json;
    /// The images for the placeholders in `json`, in the order in which the placeholders appear.
    std::vector<Attachment> images;
    /// If set, the body is streamed from here instead of `body`, until an empty piece.
    std::function<std::string_view()> stream;
    /// What the pieces add up to, if that is known.
    std::optional<std::uint64_t> stream_size;
    /// If set, the connection becomes a WebSocket that carries this.
    std::shared_ptr<Conversation> conversation;
    /// If set, the connection's bytes go to and come from this, after the headers. It answers a WebSocket
    /// itself.
    std::shared_ptr<Duplex> relay;
    bool from_other_host = false;

    /// Returns the bytes of memory that `body`, the images and their base64 need.
    std::size_t memory_needed() const;
};

Reply json_reply(const Json& body, int status = 200);
/// Turns the reply's JSON, if it has any, into its body.
void write_json(Reply& reply);
/// Replaces the image placeholders in the body with the images' base64.
void write_images(Reply& reply);
Reply error_reply(const Error& error, const std::string& request_id);
Json error_json(const Error& error, const std::string& request_id);

}  // namespace screenhost::api
