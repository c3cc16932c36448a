#pragma once

#include "cli/http/http_client.hpp"

namespace screenhost::cli {

/// The server at SCREENHOST_URL, called with SCREENHOST_KEY. Its errors are thrown.
class Remote {
public:
    Remote();

    /// The request's `url` is a path below /v1.
    HttpReply send(HttpRequest request);
    /// The same in two steps, for a reply that says more than its status.
    HttpReply send_unchecked(HttpRequest request);
    [[noreturn]] void refuse(const HttpReply& reply) const;
    Json get(const std::string& path) { return send({"GET", path}).json(); }
    Json post(const std::string& path, const Json& body);

    /// Every item of a list. `path` must have a query.
    std::vector<Json> list(const std::string& path);
    /// The id of the one item of a list, such as "/templates", that has this id or name. `noun` is for
    /// errors.
    std::string id_in(const std::string& path, const std::string& noun, const std::string& id_or_name);
    /// "/screens/ID", from a screen's id or name.
    std::string screen_path(const std::string& id_or_name);
    /// Waits for an operation, and shows its progress on a terminal. Throws if it fails.
    Json finish(Json operation);

private:
    std::string url_;
    std::string key_;
    HttpClient http_;
};

}  // namespace screenhost::cli
