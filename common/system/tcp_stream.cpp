#include "common/system/tcp_stream.hpp"

#include <boost/asio/error.hpp>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

namespace screenhost {

TcpStream::TcpStream(Fd socket) : socket_(std::move(socket)) {
    set_option(IPPROTO_TCP, TCP_NODELAY, 1);
}

void TcpStream::set_option(int level, int option, int value) const {
    ::setsockopt(socket_.get(), level, option, &value, sizeof value);
}

std::string TcpStream::peer() const {
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    std::array<char, NI_MAXHOST> text{};
    ::getpeername(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
    ::getnameinfo(reinterpret_cast<sockaddr*>(&address), size, text.data(), text.size(), nullptr, 0,
                  NI_NUMERICHOST);
    return text.data();
}

void TcpStream::set_budget(Budget budget, Limit limit) {
    budget_ = std::move(budget);
    limit_ = limit;
    stall_limit_ = budget_.left();
}

void TcpStream::shut(int how) const {
    ::shutdown(socket_.get(), how);
}

bool TcpStream::await(Direction direction) {
    const bool in = direction == Direction::In;
    // A stop request during a read shuts down only reading, so an error reply can still be sent.
    const std::stop_callback wake(budget_.stop_token(), [&] { shut(in ? SHUT_RD : SHUT_RDWR); });
    pollfd wanted{socket_.get(), static_cast<short>(in ? POLLIN : POLLOUT), 0};
    return TEMP_FAILURE_RETRY(::poll(&wanted, 1, static_cast<int>(budget_.left().count()))) > 0;
}

std::size_t TcpStream::transfer(Direction direction, Pieces pieces, ErrorCode& error) {
    error = {};
    if (pieces.count == 0) {
        return 0;
    }
    msghdr message{.msg_iov = pieces.items.data(), .msg_iovlen = pieces.count};
    while (!budget_.spent()) {
        const ssize_t size = direction == Direction::In
                                 ? ::recvmsg(socket_.get(), &message, MSG_DONTWAIT)
                                 : ::sendmsg(socket_.get(), &message, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (size > 0) {
            if (limit_ == Limit::Stall) {
                budget_ = Budget(stall_limit_, budget_.stop_token());
            }
            return static_cast<std::size_t>(size);
        }
        if (size == 0 || errno != EAGAIN || (direction == Direction::In && limit_ == Limit::NoWait)) {
            error = size == 0 ? ErrorCode(boost::asio::error::eof)
                              : ErrorCode(errno, boost::system::system_category());
            return 0;
        }
        await(direction);
    }
    error = boost::asio::error::timed_out;
    return 0;
}

std::size_t TcpStream::transfer(Direction direction, const Pieces& pieces) {
    ErrorCode error;
    const std::size_t size = transfer(direction, pieces, error);
    if (error) {
        throw boost::system::system_error(error);
    }
    return size;
}

void TcpStream::linger() {
    shut(SHUT_WR);
    set_budget(Budget(5s));
    std::array<char, 16'384> waste;
    for (ErrorCode error; !error;) {
        read_some(boost::asio::buffer(waste), error);
    }
}

}  // namespace screenhost
