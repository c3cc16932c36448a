#include "common/system/duplex.hpp"

#include <functional>
#include <tuple>
#include <vector>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "common/system/wakeup.hpp"

namespace screenhost {
namespace {

constexpr std::size_t first_piece_bytes = 16 << 10;
constexpr std::size_t largest_piece_bytes = 128 << 10;

Error broken_connection() {
    return unavailable(errno_error("The connection has broken").what());
}

Error stalled_stream() {
    return unavailable("The other end has stopped sending or reading.");
}

}  // namespace

std::string_view Duplex::await_bytes(const Budget& budget) {
    do {
        if (const std::optional<std::string_view> bytes = receive()) {
            return *bytes;
        }
    } while (await_any({{this, {.receive = true}}}, budget));
    throw stalled_stream();
}

void Duplex::send_all(std::string_view bytes, const Budget& budget) {
    while (!bytes.empty()) {
        if (!await_any({{this, {.send = true}}}, budget)) {
            throw stalled_stream();
        }
        bytes.remove_prefix(send(bytes));
    }
}

bool await_any(std::initializer_list<std::pair<Duplex*, Want>> streams, const Budget& budget) {
    std::vector<pollfd> watched;
    for (const auto& [stream, want] : streams) {
        const std::optional<pollfd> wait = stream->prepare_wait(want);
        if (!wait) {
            return !budget.spent();
        }
        watched.push_back(*wait);
    }
    std::optional<std::stop_callback<std::function<void()>>> on_stop;
    if (budget.stop_token().stop_possible()) {
        thread_local const Wakeup stopped;
        stopped.clear();
        watched.push_back(stopped.watched());
        on_stop.emplace(budget.stop_token(), [wakeup = &stopped] { wakeup->wake(); });
    }
    const auto limit = static_cast<int>(std::min<Millis>(budget.left(), 24h).count());
    TEMP_FAILURE_RETRY(::poll(watched.data(), watched.size(), limit));
    // A socket that is being read or written reports its own failure. Any other would wake every later wait.
    const bool is_broken = std::ranges::any_of(watched, [](const pollfd& one) {
        return one.events == 0 && (one.revents & (POLLHUP | POLLERR)) != 0;
    });
    return !is_broken && !budget.spent();
}

std::optional<std::string_view> SocketDuplex::receive() {
    piece_.resize(std::max(piece_.size(), first_piece_bytes));
    const ssize_t count = ::recv(socket_, piece_.data(), piece_.size(), MSG_DONTWAIT);
    if (count < 0) {
        return errno == EAGAIN ? std::nullopt : throw broken_connection();
    }
    if (count == std::ssize(piece_)) {
        piece_.resize(largest_piece_bytes);
    }
    return std::string_view(piece_.data(), count);
}

std::size_t SocketDuplex::send(std::string_view bytes) {
    const ssize_t count = ::send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0) {
        return errno == EAGAIN ? 0 : throw broken_connection();
    }
    return count;
}

void SocketDuplex::finish() {
    ::shutdown(socket_, SHUT_WR);
    finished_ = true;
}

std::optional<pollfd> SocketDuplex::prepare_wait(Want want) {
    const auto events = static_cast<short>((want.receive ? POLLIN : 0) | (want.send ? POLLOUT : 0));
    // After finish(), the peer's ordinary end shows as a hang-up too.
    return pollfd{events == 0 && finished_ ? -1 : socket_, events, 0};
}

void SocketDuplex::detect_loss() const {
    const auto set = [this](int level, int option, int value) {
        ::setsockopt(socket_, level, option, &value, sizeof value);
    };
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
    set(IPPROTO_TCP, TCP_KEEPCNT, 6);
}

void SocketDuplex::reset() const {
    // Connecting to no address drops a TCP connection at once, with a reset.
    const sockaddr nowhere{.sa_family = AF_UNSPEC};
    std::ignore = ::connect(socket_, &nowhere, sizeof nowhere);
}

}  // namespace screenhost
