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

/// The server's channel to the watchdog process, through which each SocketLease sends its socket.
Fd watchdog_channel;

std::array<Fd, 2> packet_sockets() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()) != 0) {
        throw errno_error("Cannot make a socket for the watchdog");
    }
    return {Fd(ends[0]), Fd(ends[1])};
}

/// The watchdog process's record of one SocketLease.
struct LeasedSocket {
    Fd socket;
    Fd heartbeats;
    Budget time_left{lease_time};

    /// Shuts the socket down if its lease has expired. Returns false if the lease expired or was released.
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

/// Detaches and renames the watchdog, so that signals sent to the server's group or name do not reach it.
void part_from_parent(const Fd& channel) {
    ::setsid();
    ::prctl(PR_SET_NAME, watchdog_name.data());
    const std::size_t room = read_file("/proc/self/cmdline").size();
    std::memset(program_invocation_name, 0, room);
    watchdog_name.copy(program_invocation_name, room - 1);
    ::close_range(0, channel.get() - 1, 0);
    ::close_range(channel.get() + 1, ~0U, 0);
}

/// The watchdog's main loop. It is noexcept so that the forked child never unwinds into the server's code.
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
