#pragma once

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/http/web_socket.hpp"
#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost::cli {

/// An error reply.
struct RemoteError : std::runtime_error {
    RemoteError(const std::string& message, int status) : std::runtime_error(message), status(status) {}

    int status;
};

/// Returns the message and the code of the API's error object.
inline std::string text_of_error(const Json& error) {
    return fmt::format("{} ({})", error["message"].as_string(), error["code"].as_string());
}

/// Calls the server at SCREENHOST_URL with SCREENHOST_KEY, and throws the server's errors.
class Remote {
public:
    Remote()
        : url_(variable_or("SCREENHOST_URL", "http://127.0.0.1:7070")),
          key_(variable_or("SCREENHOST_KEY", "")) {
        if (key_.empty()) {
            throw Error(Code::Unauthenticated,
                        "Set SCREENHOST_KEY to an API key. 'screenhost key create' makes one.");
        }
        url_.erase(url_.find_last_not_of('/') + 1);
        if (!url_.ends_with("/v1")) {
            url_ += "/v1";
        }
    }

    /// Sends a request whose `url` is a path below /v1. Throws if the reply's status is 300 or more.
    HttpReply send(HttpRequest request) {
        HttpReply reply = send_unchecked(std::move(request));
        if (reply.status >= 300) {
            refuse(reply);
        }
        return reply;
    }

    /// Like send(), but returns error replies too. Pass such a reply to refuse() to throw its error.
    HttpReply send_unchecked(HttpRequest request) {
        request.url = url_ + request.url;
        request.headers["Authorization"] = "Bearer " + key_;
        return http_.send(request);
    }

    [[noreturn]] void refuse(const HttpReply& reply) const {
        if (!reply.headers.contains("request-id")) {
            throw RemoteError(fmt::format("{} answered {}, and not as screenhost does. Check SCREENHOST_URL.",
                                          url_, reply.status),
                              reply.status);
        }
        throw RemoteError(text_of_error(reply.json()["error"]), reply.status);
    }

    /// Opens a WebSocket at a path below /v1. Unlike the other functions, any thread may call this.
    std::unique_ptr<WebSocket> open_socket(const std::string& path) const {
        try {
            return std::make_unique<WebSocket>(
                url_ + path, std::map<std::string, std::string>{{"Authorization", "Bearer " + key_}});
        } catch (const WebSocket::Refusal& refusal) {
            refuse(refusal.reply);
        }
    }

    Json get(const std::string& path) { return send({"GET", path}).json(); }

    Json post(const std::string& path, const Json& body) {
        // The Idempotency-Key makes it safe for libcurl to resend this when a reused connection dies.
        return send({"POST",
                     path,
                     {{"Content-Type", "application/json"}, {"Idempotency-Key", random_text(24)}},
                     body.dump()})
            .json();
    }

    /// Fetches every page of a list. `path` must already have a query string.
    std::vector<Json> list(const std::string& path) {
        std::vector<Json> items;
        for (Json page = get(path);; page = get(path + "&after=" + page["next"].as_string())) {
            const std::vector<Json> data = page["data"].items();
            items.insert(items.end(), data.begin(), data.end());
            if (page["next"].is_null()) {
                return items;
            }
        }
    }

    /// Resolves an id or name to an id, using the list at `path`, such as "/templates". Throws unless exactly
    /// one item has the name. `noun` is what error messages call the item.
    std::string id_in(const std::string& path, const std::string& noun, const std::string& id_or_name) {
        if (is_id(id_or_name, id_or_name.substr(0, id_or_name.find('_')))) {
            return id_or_name;
        }
        std::vector<std::string> ids;
        for (const Json& item :
             list(path + (path.find('?') == std::string::npos ? "?" : "&") + "limit=100")) {
            if (item["name"].is_string() && lower_case(item["name"].as_string()) == lower_case(id_or_name)) {
                ids.push_back(item["id"].as_string());
            }
        }
        if (ids.size() > 1) {
            throw Error(Code::InvalidArgument, fmt::format("More than one {} is named '{}'. Give its id: {}.",
                                                           noun, id_or_name, fmt::join(ids, " or ")));
        }
        if (ids.empty()) {
            const std::map<std::string, std::string> listers{{"screen", "ls"},
                                                             {"deleted screen", "ls --deleted"}};
            throw Error(Code::NotFound,
                        fmt::format("There is no {} '{}'. 'screenhost {}' lists them.", noun, id_or_name,
                                    listers.contains(noun) ? listers.at(noun) : noun + " list"));
        }
        return ids.front();
    }

    /// Returns "/screens/ID" for a screen's id or name.
    std::string screen_path(const std::string& id_or_name) {
        return "/screens/" + id_in("/screens", "screen", id_or_name);
    }

    /// Waits for an operation, and shows its progress on a terminal. Throws if the operation fails.
    Json finish(Json operation) {
        for (Json shown; operation["done_at"].is_null();
             operation = get("/operations/" + operation["id"].as_string() + "?wait_s=25")) {
            if (operation["progress"].is_string() && operation["progress"] != shown &&
                ::isatty(STDERR_FILENO) != 0) {
                shown = operation["progress"];
                fmt::print(stderr, "{}\n", shown.as_string());
            }
        }
        if (!operation["error"].is_null()) {
            throw std::runtime_error(text_of_error(operation["error"]));
        }
        if (operation["notice"].is_string()) {
            fmt::print(stderr, "{}\n", operation["notice"].as_string());
        }
        return operation;
    }

private:
    static std::string variable_or(const char* name, const std::string& otherwise) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0' ? boost::trim_copy(std::string(value)) : otherwise;
    }

    std::string url_;
    std::string key_;
    HttpClient http_;
};

}  // namespace screenhost::cli
