#include "guest/linux/helper/loopback.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

constexpr const char* connection_lost = "The connection was lost in the guest";

template <typename Value>
void set_option(const Fd& socket, int level, int option, const Value& value) {
    ::setsockopt(socket.get(), level, option, &value, sizeof value);
}

template <typename Address>
bool connect_socket(const Fd& socket, const Address& address) {
    return ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

class TcpConnection final : public LocalConnection {
public:
    explicit TcpConnection(Fd socket) : socket_(std::move(socket)) {}

    std::size_t read(std::span<char> into) override {
        return checked(TEMP_FAILURE_RETRY(::recv(socket_.get(), into.data(), into.size(), 0)),
                       connection_lost);
    }

    std::size_t write_some(std::string_view bytes) override {
        const ssize_t count = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        return count < 0 && errno == EAGAIN ? 0 : checked(count, connection_lost);
    }

    void await_room() override {
        pollfd room{socket_.get(), POLLOUT, 0};
        ::poll(&room, 1, patience_ms);
    }

    void finish() override { ::shutdown(socket_.get(), SHUT_WR); }

    void abandon(bool reset) override {
        if (reset) {
            set_option(socket_, SOL_SOCKET, SO_LINGER, linger{1, 0});
        }
        ::shutdown(socket_.get(), SHUT_RD);
    }

private:
    Fd socket_;
};

}  // namespace

std::unique_ptr<LocalConnection> connect_to_loopback(Loopback address, std::uint16_t port) {
    const bool is_v4 = address == Loopback::Ipv4;
    Fd socket(::socket(is_v4 ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0));
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    // A server whose queue of connections is full does not answer. Give up after 15 s instead of 2 minutes.
    set_option(socket, IPPROTO_TCP, TCP_SYNCNT, 3);
    const bool connected =
        is_v4 ? connect_socket(socket, sockaddr_in{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}})
              : connect_socket(socket, sockaddr_in6{AF_INET6, htons(port), 0, in6addr_loopback});
    if (!connected && errno == ETIMEDOUT) {
        throw wire::Refusal(wire::Fault::Unavailable,
                            "The program on port " + std::to_string(port) + " is not taking connections.");
    }
    return connected ? std::make_unique<TcpConnection>(std::move(socket)) : nullptr;
}

}  // namespace screenhost::guest
