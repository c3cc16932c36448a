#pragma once

#include <functional>
#include <map>
#include <memory>

#include "common/json.hpp"

namespace screenhost::cli {

struct HttpRequest {
    std::string method;
    std::string url;
    std::map<std::string, std::string> headers;
    std::string body;
    /// Replaces `body`. Each call fills the buffer and returns the byte count, which is 0 at the end.
    std::function<std::size_t(char* buffer, std::size_t size)> source;
    /// The total that `source` gives. If the total is unknown, the body is sent chunked.
    std::optional<std::uint64_t> source_size;
    /// Takes the body of a successful reply, which is then not kept.
    std::function<void(std::string_view)> sink;
    /// Keeps libcurl from sending the request again if a kept connection dies before the reply.
    bool once = false;
};

struct HttpReply {
    int status = 0;
    /// The names are in lower case.
    std::map<std::string, std::string> headers;
    std::string body;

    Json json() const { return Json::parse(body); }
};

/// Keeps one connection alive. Only one thread at a time may use a client.
class HttpClient {
public:
    HttpClient();

    /// Throws only if no whole reply came, or `source` or `sink` threw.
    HttpReply send(const HttpRequest& request);

private:
    std::unique_ptr<void, void (*)(void*)> curl_;
};

std::string percent_encode(std::string_view text);

}  // namespace screenhost::cli
