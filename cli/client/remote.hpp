#pragma once

#include "cli/http/http_client.hpp"

namespace screenhost::cli {

/// Calls the server at SCREENHOST_URL with SCREENHOST_KEY, and throws the server's errors.
class Remote {
public:
    Remote();

    /// The request's `url` is a path below /v1.
    HttpReply send(HttpRequest request);
    /// send_unchecked() and refuse() are the two steps of send(), for a caller that reads error replies.
    HttpReply send_unchecked(HttpRequest request);
    [[noreturn]] void refuse(const HttpReply& reply) const;
    Json get(const std::string& path) { return send({"GET", path}).json(); }
    Json post(const std::string& path, const Json& body);

    /// Fetches every page of a list. `path` must have a query.
    std::vector<Json> list(const std::string& path);
    /// Returns the id of the one item in a list, such as "/templates", that has this id or name. Errors call
    /// the item a `noun`.
    std::string id_in(const std::string& path, const std::string& noun, const std::string& id_or_name);
    /// Returns "/screens/ID" for a screen's id or name.
    std::string screen_path(const std::string& id_or_name) {
        return "/screens/" + id_in("/screens", "screen", id_or_name);
    }
    /// Waits for an operation, and shows its progress on a terminal. Throws if the operation fails.
    Json finish(Json operation);

private:
    std::string url_;
    std::string key_;
    HttpClient http_;
};

}  // namespace screenhost::cli
