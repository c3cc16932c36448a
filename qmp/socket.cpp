#include "qmp/socket.hpp"

#include <array>
#include <cstring>
#include <system_error>

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "common/error.hpp"
#include "common/system/fd_passing.hpp"
#include "common/system/socket.hpp"

namespace screenhost::qmp {
namespace {

std::string errno_text() {
    return std::generic_category().message(errno);
}

ssize_t send_with(const Fd& socket, std::string_view bytes, const Fd* passed) {
    return send_with_fds(socket, bytes, passed != nullptr ? std::vector{passed->get()} : std::vector<int>());
}

}  // namespace

Socket::Socket(const std::filesystem::path& path)
    : name_(path.filename()), socket_(unix_socket(::connect, path.native(), SOCK_NONBLOCK)) {
    if (!socket_) {
        fail(errno_text());
    }
}

std::size_t Socket::write(std::string_view bytes, const Budget& budget, const Fd* passed) {
    std::size_t done = 0;
    while (done < bytes.size()) {
        const ssize_t sent = send_with(socket_, bytes.substr(done), done == 0 ? passed : nullptr);
        if (sent >= 0) {
            done += static_cast<std::size_t>(sent);
        } else if (errno != EAGAIN) {
            fail(errno_text());
        } else if (!await(POLLOUT, budget)) {
            break;
        }
    }
    return done;
}

std::size_t Socket::read(std::span<char> buffer, const Budget& budget) {
    do {
        const ssize_t size = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
        if (size > 0) {
            return static_cast<std::size_t>(size);
        }
        if (size == 0 || errno != EAGAIN) {
            fail(size == 0 ? "it was closed" : errno_text());
        }
    } while (await(POLLIN, budget));
    return 0;
}

void Socket::close() {
    ::shutdown(socket_.get(), SHUT_RDWR);
}

bool Socket::await(short events, const Budget& budget) {
    const Fd stopped(budget.stop_token().stop_possible() ? ::eventfd(0, EFD_CLOEXEC) : -1);
    const std::stop_callback wake(budget.stop_token(), [&] { ::eventfd_write(stopped.get(), 1); });
    std::array<pollfd, 2> watched{{{socket_.get(), events, 0}, {stopped.get(), POLLIN, 0}}};
    while (!budget.spent()) {
        const auto limit = static_cast<int>(std::min<Millis>(budget.left(), 1h).count());
        if (::poll(watched.data(), watched.size(), limit) > 0 && watched[0].revents != 0) {
            return true;
        }
    }
    return false;
}

void Socket::fail(const std::string& reason) const {
    throw unavailable("No connection to the VM's socket '" + name_ + "': " + reason +
                      ". Try again once the screen is running.");
}

}  // namespace screenhost::qmp
