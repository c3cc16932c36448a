#pragma once

#include <cerrno>
#include <string_view>

#include <sys/socket.h>
#include <sys/un.h>

#include "common/system/fd.hpp"

// This is header-only, because the helper program that runs inside guests uses it too.
namespace screenhost {

/// Opens a Unix stream socket and calls `attach` (::connect or ::bind). On failure: empty Fd, errno set.
template <typename Attach>
Fd unix_socket(Attach attach, std::string_view path, int flags = 0) {
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.size() >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return Fd();
    }
    path.copy(address.sun_path, path.size());
    Fd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
    const bool ready =
        socket && attach(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
    return ready ? std::move(socket) : Fd();
}

}  // namespace screenhost
