#include "tests/support/client.hpp"

#include <netinet/in.h>

#include "common/error.hpp"
#include "common/text.hpp"
#include "tests/support/contract.hpp"

namespace screenhost {

std::ostream& operator<<(std::ostream& out, const Json& json) {
    return out << clip(json.dump(), 2000);
}

namespace test {

Json Response::ok() const {
    if (status >= 300) {
        throw std::runtime_error("The call failed with " + std::to_string(status) + ": " + body);
    }
    return json();
}

std::string Response::outcome() const {
    const Json code = status >= 400 ? error()["code"] : Json();
    return std::to_string(status) + (code.is_string() ? " " + code.as_string() : "");
}

std::string Response::header(const std::string& name) const {
    const auto found = headers.find(lower_case(name));
    return found != headers.end() ? found->second : "";
}

Client::Client(int port, std::string key, std::string prefix, Headers usual)
    : port_(port), key_(std::move(key)), prefix_(std::move(prefix)), usual_(std::move(usual)) {}

Client Client::as_person(const std::string& name, const std::string& password) const {
    const Response reply =
        with_key("").post("/v1/session", Json::object({{"name", name}, {"password", password}}));
    reply.ok();
    return {port_,
            "",
            prefix_,
            {{"Cookie", split(reply.header("Set-Cookie"), ';').front()},
             {"Origin", "http://127.0.0.1:" + std::to_string(port_)}}};
}

Response Client::post(const std::string& path, const Body& body, const Headers& headers) {
    return send({"POST", path, headers, body.bytes});
}

Response Client::put(const std::string& path, const Body& body, const Headers& headers) {
    return send({"PUT", path, headers, body.bytes});
}

Response Client::patch(const std::string& path, const Body& body, const Headers& headers) {
    return send({"PATCH", path, headers, body.bytes});
}

Response Client::send(cli::HttpRequest request) {
    const std::string path = request.url.starts_with("/v1/") ? request.url : prefix_ + request.url;
    request.url = "http://127.0.0.1:" + std::to_string(port_) + path;
    request.headers.insert(usual_.begin(), usual_.end());
    if (!key_.empty()) {
        request.headers.emplace("Authorization", "Bearer " + key_);
    }
    request.headers.emplace("Content-Type", path.find("/files?") != std::string::npos
                                                ? "application/octet-stream"
                                                : "application/json");
    Response response{http_.send(request)};
    check_reply(request.method, path, response);
    return response;
}

Json Client::await(const Response& begun) {
    Json operation = begun.ok();
    while (operation["done_at"].is_null()) {
        operation = get("/v1/operations/" + operation["id"].as_string() + "?wait_s=25").ok();
    }
    return operation;
}

Json Client::finish(const Response& begun) {
    Json operation = await(begun);
    if (operation["status"] != "succeeded") {
        throw std::runtime_error("The operation failed: " + operation.dump());
    }
    return operation;
}

Fd Client::open_raw(const std::string& method, const std::string& path, const std::string& headers) const {
    Fd socket = connect_to(port_);
    write_all(socket, method + " " + prefix_ + path +
                          " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + key_ + "\r\n" + headers +
                          "\r\n");
    return socket;
}

Fd connect_to(int port) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw errno_error("Cannot connect to the server");
    }
    return socket;
}

void eventually(const std::string& what, const std::function<bool()>& ready, Seconds limit) {
    const Budget budget(limit);
    for (Millis pause = 5ms; !ready(); pause = std::min(2 * pause, 500ms)) {
        if (!budget.pause(pause)) {
            throw std::runtime_error("Timed out waiting for " + what);
        }
    }
}

}  // namespace test
}  // namespace screenhost
