#include "guest/windows/loopback.hpp"

#include "guest/windows/system.hpp"
// clang-format off
#include <ws2tcpip.h>
#include <mstcpip.h>
// clang-format on

namespace screenhost::guest {
namespace {

class TcpConnection final : public LocalConnection {
public:
    explicit TcpConnection(int family) : socket_(::socket(family, SOCK_STREAM, IPPROTO_TCP)) {}
    TcpConnection(const TcpConnection&) = delete;
    ~TcpConnection() override { ::closesocket(socket_); }

    template <typename Address>
    bool connect(const Address& address) {
        set_option(IPPROTO_TCP, TCP_NODELAY, TRUE);
        // Windows would otherwise try a closed port again and again for 2 s. The values are
        // TCP_INITIAL_RTO_UNSPECIFIED_RTT and TCP_INITIAL_RTO_NO_SYN_RETRANSMISSIONS.
        TCP_INITIAL_RTO_PARAMETERS once{0xFFFF, 0xFE};
        DWORD size = 0;
        ::WSAIoctl(socket_, SIO_TCP_INITIAL_RTO, &once, sizeof once, nullptr, 0, &size, nullptr, nullptr);
        u_long never_blocks = TRUE;
        return ::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
               ::ioctlsocket(socket_, static_cast<long>(FIONBIO), &never_blocks) == 0;
    }

    // Nothing reliably wakes a thread that waits on a socket in Windows, so this looks at a flag now and
    // then.
    std::size_t read(std::span<char> into) override {
        while (!abandoned_) {
            const int count = ::recv(socket_, into.data(), static_cast<int>(into.size()), 0);
            if (count >= 0) {
                return count;
            }
            require_only_a_wait();
            await(POLLRDNORM, 5 * patience_ms);
        }
        return 0;
    }

    std::size_t write_some(std::string_view bytes) override {
        const int count = ::send(socket_, bytes.data(), static_cast<int>(bytes.size()), 0);
        if (count < 0) {
            require_only_a_wait();
        }
        return std::max(count, 0);
    }

    void await_room() override { await(POLLWRNORM, patience_ms); }

    void finish() override { ::shutdown(socket_, SD_SEND); }

    void abandon(bool reset) override {
        if (reset) {
            set_option(SOL_SOCKET, SO_LINGER, linger{1, 0});
        }
        abandoned_ = true;
    }

private:
    template <typename Value>
    void set_option(int level, int option, const Value& value) const {
        ::setsockopt(socket_, level, option, reinterpret_cast<const char*>(&value), sizeof value);
    }

    /// Follows a call that has failed. Throws unless that call would only have had to wait.
    static void require_only_a_wait() {
        if (const int error = ::WSAGetLastError(); error != WSAEWOULDBLOCK) {
            throw system_refusal("The connection was lost in the guest", error);
        }
    }

    void await(short event, int limit_ms) const {
        WSAPOLLFD watched{socket_, event, 0};
        ::WSAPoll(&watched, 1, limit_ms);
    }

    const SOCKET socket_;
    std::atomic<bool> abandoned_ = false;
};

}  // namespace

std::unique_ptr<LocalConnection> connect_to_loopback(Loopback address, std::uint16_t port) {
    static WSADATA winsock;
    static const int started = ::WSAStartup(MAKEWORD(2, 2), &winsock);
    require(started == 0, "Cannot use sockets");
    sockaddr_in v4{.sin_family = AF_INET, .sin_port = ::htons(port)};
    v4.sin_addr.s_addr = ::htonl(INADDR_LOOPBACK);
    const sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_port = ::htons(port), .sin6_addr = in6addr_loopback};
    const bool is_v4 = address == Loopback::Ipv4;
    auto connection = std::make_unique<TcpConnection>(is_v4 ? AF_INET : AF_INET6);
    return (is_v4 ? connection->connect(v4) : connection->connect(v6)) ? std::move(connection) : nullptr;
}

}  // namespace screenhost::guest
