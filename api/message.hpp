#pragma once

#include <functional>
#include <map>
#include <memory>

#include "common/budget.hpp"
#include "common/error.hpp"
#include "common/json.hpp"

namespace screenhost::screens {
class View;
}

namespace screenhost::api {

class Stream;

constexpr std::size_t max_json_bytes = 4 << 20;

/// A request's line and headers.
struct Request {
    std::string method;
    /// As it was sent: the path and query, still percent-encoded.
    std::string target;
    /// By lower-case name.
    std::map<std::string, std::string> headers;
    std::optional<std::uint64_t> content_length;
    /// The address that it came from.
    std::string peer;

    /// Empty if there is none.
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
    std::string body;
    /// In the order in which `body` has their stand-ins.
    std::vector<Attachment> images;
    /// In place of `body`: gives pieces that add up to `stream_size`.
    std::function<std::string_view()> stream;
    std::uint64_t stream_size = 0;
    /// In place of both: the connection becomes a WebSocket that carries this view.
    std::shared_ptr<screens::View> view;
    /// The same for a view on another host: it takes the connection once the head has been sent.
    std::function<void(Stream&)> tunnel;
};

Reply json_reply(const Json& body, int status = 200);
/// Puts the images in the place of their stand-ins.
void write_images(Reply& reply);
Reply error_reply(const Error& error, const std::string& request_id);
Json error_json(const Error& error, const std::string& request_id);

}  // namespace screenhost::api
