#pragma once

#include "tests/rules/rig.hpp"

namespace screenhost::test {

/// A port's URL and token, as a visitor uses them.
struct OpenPort {
    explicit OpenPort(const Json& port) : url(port["url"].as_string()) {
        const std::size_t path_start = std::min(url.find('/', 7), url.size());
        path = url.substr(path_start);
        headers = {{"Host", url.substr(7, path_start - 7)}};
        if (port["token"].is_string()) {
            headers["Kubi-Port-Token"] = port["token"].as_string();
        }
    }

    /// Returns a request's line and headers. `more` are whole lines.
    std::string head(const std::string& method, const std::string& target,
                     const std::string& more = "") const {
        std::string text = method + " " + path + target + " HTTP/1.1\r\n";
        for (const auto& [name, value] : headers) {
            text.append(name).append(": ").append(value).append("\r\n");
        }
        return text + more + "\r\n";
    }

    /// Connects to a server, and sends a GET.
    Fd get(int server_port, const std::string& target = "/", const std::string& more = "") const {
        Fd socket = connect_to(server_port);
        write_all(socket, head("GET", target, more));
        return socket;
    }

    /// For a GET that the server refuses, returns the status and the code.
    std::string refusal(int server_port) const {
        const std::string reply = read_all(get(server_port, "/", "Connection: close\r\n"));
        return reply.substr(9, 4) +
               Json::parse(reply.substr(reply.find("\r\n\r\n")))["error"]["code"].as_string();
    }

    std::string url;
    std::string path;
    Headers headers;
};

constexpr const char* blank_line = "\r\n\r\n";

inline bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// Reads to the end, and returns whether that was a reset.
inline bool ends_in_reset(const Fd& socket) {
    std::array<char, 4096> piece{};
    ssize_t count = 1;
    while (count > 0) {
        count = ::read(socket.get(), piece.data(), piece.size());
    }
    return count < 0;
}

}  // namespace screenhost::test
