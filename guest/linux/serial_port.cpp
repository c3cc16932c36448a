#include "guest/linux/serial_port.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "guest/linux/system.hpp"

namespace screenhost::guest {

SerialPort::SerialPort(Fd device) : device_(std::move(device)) {
    // Use non-blocking mode. With no host connected, a blocking write would wait instead of failing.
    checked(::fcntl(device_.get(), F_SETFL, O_NONBLOCK), "Cannot set up the port");
    checked(::fcntl(device_.get(), F_SETFD, FD_CLOEXEC), "Cannot set up the port");
}

bool SerialPort::await_host() {
    // Use edge-triggered epoll to sleep until a host connects. poll() would return at once with a hang-up.
    const Fd changes(checked(::epoll_create1(EPOLL_CLOEXEC), "Cannot watch the port"));
    epoll_event event{.events = EPOLLIN | EPOLLOUT | EPOLLET};
    checked(::epoll_ctl(changes.get(), EPOLL_CTL_ADD, device_.get(), &event), "Cannot watch the port");
    do {
        checked(TEMP_FAILURE_RETRY(::epoll_wait(changes.get(), &event, 1, -1)), "Cannot watch the port");
    } while ((event.events & EPOLLHUP) != 0);
    return true;
}

std::size_t SerialPort::read(std::span<char> into) {
    for (;;) {
        const ssize_t count = ::read(device_.get(), into.data(), into.size());
        if (count >= 0) {
            return static_cast<std::size_t>(count);
        }
        if (errno != EAGAIN && errno != EINTR) {
            throw system_refusal("Cannot read the port");
        }
        if (!await(POLLIN)) {
            return 0;
        }
    }
}

bool SerialPort::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(device_.get(), bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if ((errno != EAGAIN && errno != EINTR) || !await(POLLOUT)) {
            return false;
        }
    }
    return true;
}

bool SerialPort::await(short event) const {
    pollfd watched{.fd = device_.get(), .events = event};
    TEMP_FAILURE_RETRY(::poll(&watched, 1, -1));
    return (watched.revents & event) != 0;
}

}  // namespace screenhost::guest
