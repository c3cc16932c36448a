#pragma once

#include <optional>
#include <string_view>

#include <poll.h>

#include "common/budget.hpp"
#include "common/system/fd.hpp"

namespace screenhost {

/// What a thread is waiting to do with a Duplex.
struct Want {
    bool receive = false;
    bool send = false;
};

/// A stream of bytes in each direction that never blocks, so that one thread can serve both directions. Its
/// methods throw once the stream has broken.
class Duplex {
public:
    virtual ~Duplex() = default;

    /// Returns the bytes that have come, which are valid until the next receive(), or nothing if there are
    /// none yet. They are empty at the end.
    virtual std::optional<std::string_view> receive() = 0;
    /// Returns how many of the bytes were taken, which may be none.
    virtual std::size_t send(std::string_view bytes) = 0;
    /// Ends the sending direction, behind the bytes that were taken.
    virtual void finish() = 0;
    /// Returns what to poll(2) for, or nothing if something that is wanted can be done now.
    virtual std::optional<pollfd> prepare_wait(Want want) = 0;

    // These two block. They throw SCREEN_UNAVAILABLE if the budget runs out.
    std::string_view await_bytes(const Budget& budget);
    void send_all(std::string_view bytes, const Budget& budget);
};

/// Waits until one of the streams may be able to do what is wanted. Returns false if the budget ran out, or
/// if a socket that is not being read has broken.
bool await_any(std::initializer_list<std::pair<Duplex*, Want>> streams, const Budget& budget);

/// A Duplex on a connected socket, which must outlive it.
class SocketDuplex : public Duplex {
public:
    explicit SocketDuplex(const Fd& socket) : socket_(socket.get()) {}

    std::optional<std::string_view> receive() override;
    std::size_t send(std::string_view bytes) override;
    void finish() override;
    std::optional<pollfd> prepare_wait(Want want) override;

    /// Makes the kernel probe a silent peer, so that one which has vanished is noticed in about two minutes.
    void detect_loss() const;
    /// Makes the peer see a reset instead of an end, so that it cannot take what it has for the whole.
    void reset() const;

private:
    int socket_;
    std::string piece_;
    bool finished_ = false;
};

}  // namespace screenhost
