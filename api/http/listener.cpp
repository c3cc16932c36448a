#include "api/http/listener.hpp"

#include <list>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/url/authority_view.hpp>
#include <spdlog/spdlog.h>

#include "api/http/connection.hpp"
#include "api/metrics.hpp"
#include "common/chores.hpp"

namespace screenhost::api {

std::pair<std::string, int> Port::parse(const std::string& wanted) {
    const auto authority = boost::urls::parse_authority(wanted);
    const auto number = authority ? parse_int(std::string(authority->port())) : std::nullopt;
    if (!number || *number > 65'535 || authority->host().empty()) {
        throw Error(Code::InvalidArgument,
                    fmt::format("--listen is '{}', and must be HOST:PORT, such as 127.0.0.1:7070.", wanted));
    }
    return {authority->host_address(), static_cast<int>(*number)};
}

Port::Port(const std::string& wanted) {
    using boost::asio::ip::tcp;
    const auto [host, number] = parse(wanted);
    try {
        boost::asio::io_context io;
        tcp::acceptor acceptor(io, *tcp::resolver(io).resolve(host, std::to_string(number)).begin());
        address = fmt::format("{}:{}", wanted.substr(0, wanted.rfind(':')), acceptor.local_endpoint().port());
        socket = Fd(::fcntl(acceptor.native_handle(), F_DUPFD_CLOEXEC, 0));
    } catch (const boost::system::system_error& error) {
        throw Error(Code::InvalidArgument,
                    fmt::format("Cannot listen on {}: {}. Choose another address with --listen.", wanted,
                                error.code().message()));
    }
}

class Listener::Acceptor {
public:
    Acceptor(Port port, screens::Service& service, fleet::Member* fleet)
        : port_(std::move(port)),
          service_(service),
          cluster_(fleet != nullptr ? make_fleet_cluster(service, *fleet) : make_single_host(service)),
          thread_(keep_running("take connections", [this](const std::stop_token& stop) { run(stop); })) {}

    ~Acceptor() {
        thread_.request_stop();
        ::shutdown(port_.socket.get(), SHUT_RDWR);
        thread_.join();
        service_.gate.close();
        for (const Client& client : clients_) {
            client.connection->shut(SHUT_RD);
        }
        ended_.wait(Budget(3s), [this] { return std::ranges::all_of(clients_, is_done); });
        cluster_->close();
        for (const Client& client : clients_) {
            client.connection->shut(SHUT_RDWR);
        }
    }

private:
    static constexpr std::size_t max_connections = 1024;

    struct Client {
        std::unique_ptr<Connection> connection;
        std::atomic<bool> done = false;
        std::jthread thread;
    };

    static bool is_done(const Client& client) { return client.done; }

    void run(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            // Wake at least once a second, to free the connections that have ended.
            pollfd wanted{port_.socket.get(), POLLIN, 0};
            const bool ready = ::poll(&wanted, 1, 1000) > 0;
            clients_.remove_if(is_done);
            try {
                if (ready && make_room()) {
                    accept_one();
                } else if (ready) {
                    ended_.wait(Budget(100ms, stop),
                                [this] { return std::ranges::any_of(clients_, is_done); });
                }
            } catch (const std::exception& error) {
                if (Budget(1s, stop).pause(100ms)) {
                    spdlog::warn("Cannot take a connection: {}", error.what());
                }
            }
        }
    }

    /// Returns whether a new connection fits. If not, closes the one that has gone longest without a call.
    bool make_room() {
        if (clients_.size() < max_connections) {
            return true;
        }
        const auto idlest = std::ranges::min_element(
            clients_, {}, [](const Client& client) { return client.connection->idle_since(); });
        if (idlest->connection->idle_since() < Budget::Steady::now()) {
            idlest->connection->shut(SHUT_RDWR);
        }
        return false;
    }

    void accept_one() {
        Fd socket(::accept4(port_.socket.get(), nullptr, nullptr, SOCK_CLOEXEC));
        if (!socket) {
            throw errno_error("accept");
        }
        std::list<Client> added(1);
        Client& client = added.front();
        client.connection =
            std::make_unique<Connection>(std::move(socket), Server{service_, *cluster_, metrics_}, rest_);
        client.thread = std::jthread([this, &client] {
            client.connection->serve();
            client.done = true;
            ended_.notify();
        });
        clients_.splice(clients_.end(), added);
    }

    Port port_;
    screens::Service& service_;
    const std::unique_ptr<Cluster> cluster_;
    Metrics metrics_;
    RestServer rest_;
    screens::Notifier ended_;
    std::list<Client> clients_;
    std::jthread thread_;
};

Listener::Listener(Port port, screens::Service& service, fleet::Member* fleet)
    : acceptor_(std::make_unique<Acceptor>(std::move(port), service, fleet)) {}

Listener::~Listener() = default;

}  // namespace screenhost::api
