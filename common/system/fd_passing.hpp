#pragma once

#include <array>
#include <cstring>
#include <span>
#include <vector>

#include <sys/socket.h>

#include "common/system/fd.hpp"

// Passes file descriptors along with bytes over a Unix socket.
namespace screenhost {

constexpr std::size_t max_passed_fds = 2;

struct alignas(cmsghdr) RoomForFds : std::array<char, CMSG_SPACE(sizeof(int) * max_passed_fds)> {};

/// Sends bytes and file descriptors. Returns what sendmsg(2) returns, and never raises SIGPIPE.
inline ssize_t send_with_fds(const Fd& socket, std::string_view bytes, std::span<const int> fds) {
    iovec data{const_cast<char*>(bytes.data()), bytes.size()};
    msghdr message{.msg_iov = &data, .msg_iovlen = 1};
    RoomForFds control{};
    if (const std::size_t size = std::min(fds.size(), max_passed_fds) * sizeof(int); size > 0) {
        message.msg_control = control.data();
        message.msg_controllen = CMSG_SPACE(size);
        cmsghdr* header = CMSG_FIRSTHDR(&message);
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        header->cmsg_len = CMSG_LEN(size);
        std::memcpy(CMSG_DATA(header), fds.data(), size);
    }
    return ::sendmsg(socket.get(), &message, MSG_NOSIGNAL);
}

/// Reads one byte, and returns the descriptors that came with the byte.
inline std::vector<Fd> receive_fds(const Fd& socket) {
    char byte = 0;
    iovec data{&byte, 1};
    RoomForFds control{};
    msghdr message{
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    std::vector<Fd> fds;
    if (::recvmsg(socket.get(), &message, MSG_CMSG_CLOEXEC) > 0) {
        const cmsghdr* header = CMSG_FIRSTHDR(&message);
        for (std::size_t at = 0; header != nullptr && CMSG_LEN(at) < header->cmsg_len; at += sizeof(int)) {
            int number = -1;
            std::memcpy(&number, CMSG_DATA(header) + at, sizeof number);
            fds.emplace_back(number);
        }
    }
    return fds;
}

}  // namespace screenhost
