#include <future>
#include <list>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include "cli/client/arguments.hpp"
#include "cli/client/streams/local_io.hpp"
#include "cli/client/streams/tunnel.hpp"
#include "cli/commands.hpp"
#include "cli/this_process.hpp"

namespace screenhost::cli {
namespace {

/// One argument of the form [LOCAL:]PORT.
struct PortPair {
    explicit PortPair(const std::string& text) {
        const std::size_t colon = text.find(':');
        guest = parse_int(colon == std::string::npos ? text : text.substr(colon + 1)).value_or(-1);
        local = parse_int(text.substr(0, colon)).value_or(-1);
        if (guest < 1 || guest > 65535 || local < 0 || local > 65535) {
            throw CLI::ValidationError(
                fmt::format("'{}' is not PORT or LOCAL:PORT. A port is a number from 1 to 65535.", text));
        }
    }

    std::int64_t local;
    std::int64_t guest;
};

struct PortListener {
    explicit PortListener(PortPair wanted)
        : ports(wanted), socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
        const int on = 1;
        ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        // Accepted connections inherit this.
        ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(ports.local)),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        if (::bind(socket.get(), generic, size) != 0 || ::listen(socket.get(), SOMAXCONN) != 0 ||
            ::getsockname(socket.get(), generic, &size) != 0) {
            const Error failure = errno_error(fmt::format("Cannot listen on 127.0.0.1:{}", ports.local));
            throw failure.saying(fmt::format("{}. Give LOCAL:{} for another port, or 0:{} for any free one.",
                                             failure.what(), ports.guest, ports.guest));
        }
        ports.local = ntohs(address.sin_port);
    }

    PortPair ports;
    Fd socket;
};

std::string tunnel_path(const std::string& screen, std::int64_t port) {
    return fmt::format("{}/tunnel/{}?half_close=true", screen, port);
}

void forward_connection(const Remote& remote, const std::string& screen, std::int64_t port, Fd client) {
    try {
        if (relay_tunnel(*remote.open_socket(tunnel_path(screen, port)), client.get(), client.get())) {
            return;
        }
    } catch (const std::exception& error) {
        print_notice(fmt::format("port {}: {}", port, error.what()));
        // The key has ended or the screen is gone, so no later connection can work either.
        if (const auto* refusal = dynamic_cast<const RemoteError*>(&error);
            refusal != nullptr &&
            (refusal->status == 401 || refusal->status == 403 || refusal->status == 404)) {
            std::_Exit(1);
        }
    }
    // A reset keeps the client from taking a cut stream for a whole one.
    const linger reset{.l_onoff = 1, .l_linger = 0};
    ::setsockopt(client.get(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
}

[[noreturn]] void accept_connections(const Remote& remote, const std::string& screen,
                                     const std::vector<PortListener>& listeners) {
    std::vector<pollfd> waits;
    waits.reserve(listeners.size());
    for (const PortListener& listener : listeners) {
        waits.push_back({.fd = listener.socket.get(), .events = POLLIN});
    }
    for (std::list<std::future<void>> connections;;) {
        ::poll(waits.data(), waits.size(), -1);
        connections.remove_if(
            [](const auto& each) { return each.wait_for(0s) == std::future_status::ready; });
        for (const PortListener& listener : listeners) {
            try {
                if (Fd client{::accept4(listener.socket.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
                    connections.push_back(std::async(std::launch::async, forward_connection,
                                                     std::cref(remote), screen, listener.ports.guest,
                                                     std::move(client)));
                } else if (errno != EAGAIN && errno != ECONNABORTED) {
                    throw errno_error("Cannot accept a connection");
                }
            } catch (const std::exception& error) {
                // We are out of descriptors or threads. Trying again at once would only fill stderr.
                print_notice(error.what());
                std::this_thread::sleep_for(1s);
            }
        }
    }
}

[[noreturn]] void forward_ports(const std::string& name, const std::vector<PortPair>& pairs) {
    Remote remote;
    const std::string screen = remote.screen_path(name);
    // This call needs what a tunnel needs, so a wrong key, screen or permission fails before we listen.
    remote.get(screen + "/ports");
    allow_all_descriptors();
    const std::vector<PortListener> listeners(pairs.begin(), pairs.end());
    std::string lines;
    for (const PortListener& listener : listeners) {
        lines += fmt::format("127.0.0.1:{} -> {}:{}\n", listener.ports.local, name, listener.ports.guest);
    }
    write_output(STDOUT_FILENO, lines);
    accept_connections(remote, screen, listeners);
}

}  // namespace

void add_forward_command(CLI::App& app) {
    CLI::App& command =
        add_screen_command(app, "forward", "Carry TCP connections from this computer to ports of a screen");
    const auto ports = std::make_shared<std::vector<std::string>>();
    command.add_option("ports", *ports, "PORT, or LOCAL:PORT. A local port of 0 is any free one")->required();
    const CLI::Option* stdio = command.add_flag("--stdio")->description(
        "Carry one connection on stdin and stdout, as ssh's ProxyCommand");
    command.callback([=, &command] {
        const std::vector<PortPair> pairs(ports->begin(), ports->end());
        if (!stdio->as<bool>()) {
            forward_ports(screen_of(command), pairs);
        }
        if (pairs.size() != 1 || ports->front().find(':') != std::string::npos) {
            throw CLI::ValidationError("--stdio takes one port, and no local port.");
        }
        Remote remote;
        const std::string path = tunnel_path(remote.screen_path(screen_of(command)), pairs.front().guest);
        if (!relay_tunnel(*remote.open_socket(path), STDIN_FILENO, STDOUT_FILENO)) {
            throw CLI::RuntimeError(1);
        }
    });
}

}  // namespace screenhost::cli
