#pragma once

#include <functional>
#include <thread>

#include "common/system/socket.hpp"
#include "tests/support/scratch.hpp"

namespace screenhost::fuzz {

/// Stands in for one of QEMU's sockets, and serves one connection after another.
class Peer {
public:
    /// `serve` must return once its client has gone.
    explicit Peer(const std::function<void(const Fd& stream)>& serve) {
        if (::listen(listener_.get(), 1) != 0) {
            throw errno_error("Cannot listen");
        }
        thread_ = std::jthread([this, serve] {
            while (const Fd stream{::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
                serve(stream);
            }
        });
    }
    ~Peer() { ::shutdown(listener_.get(), SHUT_RDWR); }

    std::filesystem::path path() const { return folder_.path() / "socket"; }

    /// The client may be gone already.
    static void send(const Fd& stream, std::string_view bytes) {
        ::send(stream.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    }

private:
    const test::Scratch folder_;
    const Fd listener_ = unix_socket(::bind, path().native());
    std::jthread thread_;
};

}  // namespace screenhost::fuzz
