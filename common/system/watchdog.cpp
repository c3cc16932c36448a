#include "common/system/watchdog.hpp"

#include <array>
#include <cstring>

#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "common/error.hpp"
#include "common/system/fd_passing.hpp"

namespace screenhost {
namespace {

constexpr auto lease_time = 1500ms;
constexpr auto lease_heartbeat = 250ms;
constexpr std::string_view watchdog_name = "socket-watchdog";

/// New leases are sent to the watchdog through this socket.
Fd watchdog_channel;

std::array<Fd, 2> packet_sockets() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()) != 0) {
        throw errno_error("Cannot make a socket for the watchdog");
    }
    return {Fd(ends[0]), Fd(ends[1])};
}

/// The watchdog's side of a lease.
struct LeasedSocket {
    Fd socket;
    Fd heartbeats;
    Budget time_left{lease_time};

    /// Returns false once the lease is over.
    bool check() {
        int unread = 0;
        ::ioctl(socket.get(), FIONREAD, &unread);
        bool renewed = unread == 0;
        ssize_t received = 0;
        for (char beat = 0; (received = ::recv(heartbeats.get(), &beat, 1, 0)) > 0;) {
            renewed = true;
        }
        if (renewed) {
            time_left = Budget(lease_time);
        } else if (time_left.spent()) {
            ::shutdown(socket.get(), SHUT_RDWR);
            return false;
        }
        return received != 0;
    }
};

/// Keeps a signal that is meant for the server, by its process group or its name, from reaching this process.
void part_from_parent(const Fd& channel) {
    ::setsid();
    ::prctl(PR_SET_NAME, watchdog_name.data());
    const std::size_t room = read_file("/proc/self/cmdline").size();
    std::memset(program_invocation_name, 0, room);
    watchdog_name.copy(program_invocation_name, room - 1);
    ::close_range(0, channel.get() - 1, 0);
    ::close_range(channel.get() + 1, ~0U, 0);
}

/// No exception may take the child back into its parent's code.
// NOLINTNEXTLINE(bugprone-exception-escape)
void watch_leases(const Fd& channel) noexcept {
    part_from_parent(channel);
    std::vector<LeasedSocket> leases;
    for (pollfd news{channel.get(), POLLIN, 0}; (news.revents & POLLHUP) == 0;) {
        if (::poll(&news, 1, leases.empty() ? -1 : lease_heartbeat.count()) > 0) {
            if (std::vector<Fd> fds = receive_fds(channel); fds.size() == 2) {
                leases.push_back({std::move(fds[0]), std::move(fds[1])});
            }
        }
        std::erase_if(leases, [](LeasedSocket& lease) { return !lease.check(); });
    }
}

}  // namespace

void start_watchdog() {
    auto [ours, theirs] = packet_sockets();
    const pid_t child = ::fork();
    if (child < 0) {
        throw errno_error("Cannot start the watchdog");
    }
    if (child == 0) {
        watch_leases(theirs);
        std::_Exit(EXIT_SUCCESS);
    }
    watchdog_channel = std::move(ours);
}

SocketLease::SocketLease(int socket) {
    if (!watchdog_channel) {
        return;
    }
    auto [ours, theirs] = packet_sockets();
    if (send_with_fds(watchdog_channel, "+", std::array{socket, theirs.get()}) < 0) {
        spdlog::warn("{}", errno_error("The watchdog has not taken a socket").what());
    }
    heartbeats_ = std::move(ours);
}

void SocketLease::renew() {
    if (heartbeats_ && next_heartbeat_.spent()) {
        ::send(heartbeats_.get(), "+", 1, MSG_NOSIGNAL);
        next_heartbeat_ = Budget(lease_heartbeat);
    }
}

}  // namespace screenhost
