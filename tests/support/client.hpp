#pragma once

#include <ostream>

#include "cli/http/http_client.hpp"
#include "common/budget.hpp"
#include "common/system/fd.hpp"

namespace screenhost {

std::ostream& operator<<(std::ostream& out, const Json& json);

namespace test {

using Headers = std::map<std::string, std::string>;

/// A request's body: a Json value, or bytes that are sent as they are.
struct Body {
    Body() = default;
    Body(const Json& json) : bytes(json.dump()) {}
    Body(std::string bytes) : bytes(std::move(bytes)) {}
    Body(const char* bytes) : bytes(bytes) {}

    std::string bytes;
};

struct Response : cli::HttpReply {
    /// The JSON of a 2xx reply. Throws, quoting any other.
    Json ok() const;
    /// Such as "409 STALE_OBSERVATION", or "200".
    std::string outcome() const;
    Json error() const { return json()["error"]; }
    /// Empty if there is none.
    std::string header(const std::string& name) const;
};

/// Calls the API, and throws if a reply is not as the OpenAPI file says. For one thread; a copy
/// has its own connection.
class Client {
public:
    /// Paths are relative to `prefix`.
    Client(int port, std::string key, std::string prefix = "/v1", Headers usual = {});
    Client(const Client& other) : Client(other.port_, other.key_, other.prefix_, other.usual_) {}

    /// A client whose paths are relative to a screen.
    Client on(const std::string& screen_id) const {
        return {port_, key_, "/v1/screens/" + screen_id, usual_};
    }
    Client with_key(const std::string& key) const { return {port_, key, prefix_}; }
    /// Signs in. The client sends the cookie and the Origin, as the dashboard does, and no key.
    Client as_person(const std::string& name, const std::string& password) const;

    Response get(const std::string& path, const Headers& headers = {}) {
        return send({"GET", path, headers});
    }
    Response del(const std::string& path, const Headers& headers = {}) {
        return send({"DELETE", path, headers});
    }
    Response post(const std::string& path, const Body& body = {}, const Headers& headers = {});
    Response put(const std::string& path, const Body& body, const Headers& headers = {});
    Response patch(const std::string& path, const Body& body, const Headers& headers = {});
    /// For streamed bodies. The request's `url` is a path.
    Response send(cli::HttpRequest request);

    /// Waits for the operation that a reply has begun. Throws unless it succeeds.
    Json finish(const Response& begun);
    /// The same, but returns a failed operation too.
    Json await(const Response& begun);

    /// Connects, and sends a request's line and headers with the key. The rest is up to the test,
    /// which can stall or leave. `headers` are whole lines, each ending in CRLF.
    Fd open_raw(const std::string& method, const std::string& path, const std::string& headers = "") const;

    int port() const { return port_; }
    const std::string& prefix() const { return prefix_; }
    const std::string& key() const { return key_; }
    const Headers& usual_headers() const { return usual_; }

private:
    int port_;
    std::string key_;
    std::string prefix_;
    Headers usual_;
    cli::HttpClient http_;
};

Fd connect_to(int port);

/// Asks again until `ready` is true, and throws "Timed out waiting for <what>" if it never is.
void eventually(const std::string& what, const std::function<bool()>& ready, Seconds limit = 120s);

}  // namespace test
}  // namespace screenhost
