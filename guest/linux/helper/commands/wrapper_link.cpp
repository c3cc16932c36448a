#include "guest/linux/helper/commands/wrapper_link.hpp"

#include "common/system/socket.hpp"

namespace screenhost::guest {

WrapperLink::WrapperLink(Fd socket) : socket_(std::move(socket)) {
    const timeval patience{.tv_sec = 5};
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
}

bool WrapperLink::receive() {
    const std::span<char> space = reader_.space();
    const ssize_t count = TEMP_FAILURE_RETRY(::read(socket_.get(), space.data(), space.size()));
    if (count <= 0) {
        return false;
    }
    reader_.filled(static_cast<std::size_t>(count));
    return true;
}

void WrapperLink::hang_up() {
    ::shutdown(socket_.get(), SHUT_RDWR);
}

bool WrapperLink::write(std::string_view bytes) {
    const ssize_t count = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count != std::ssize(bytes)) {
        hang_up();
    }
    return count == std::ssize(bytes);
}

Fd listen_at(const std::string& path) {
    Fd socket = unix_socket(::bind, path, SOCK_NONBLOCK);
    return socket && ::listen(socket.get(), SOMAXCONN) == 0 ? std::move(socket) : Fd();
}

}  // namespace screenhost::guest
