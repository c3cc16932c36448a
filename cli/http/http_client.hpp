#pragma once

#include <functional>
#include <map>
#include <memory>

#include "common/json.hpp"
#include "common/time.hpp"

namespace screenhost::cli {

struct HttpRequest {
    std::string method;
    std::string url;
    std::map<std::string, std::string> headers;
    std::string body;
    /// If set, supplies the body in place of `body`. Fills the buffer and returns the count, 0 at the end.
    std::function<std::size_t(char* buffer, std::size_t size)> source;
    /// The total number of bytes that `source` will supply. If unset, the body is sent chunked.
    std::optional<std::uint64_t> source_size;
    /// If set, receives the body of a successful reply in pieces, and HttpReply::body stays empty.
    std::function<void(std::string_view)> sink;
    /// If true, libcurl does not resend the request when a reused connection dies before the reply.
    bool once = false;
    /// If set, receives the headers of a successful reply before `sink` gets any of its body.
    std::function<void(const std::map<std::string, std::string>&)> on_headers;
    /// The limit for the whole call. Zero means none.
    Millis timeout{};
};

struct HttpReply {
    int status = 0;
    /// Header names are in lower case.
    std::map<std::string, std::string> headers;
    std::string body;

    Json json() const { return Json::parse(body); }
};

/// An HTTP client that reuses one connection. Only one thread at a time may use it.
class HttpClient {
public:
    HttpClient();

    /// Throws if no complete reply came, or if `source` or `sink` threw, but not for an error status.
    HttpReply send(const HttpRequest& request);

private:
    std::unique_ptr<void, void (*)(void*)> curl_;
};

std::string percent_encode(std::string_view text);

}  // namespace screenhost::cli
