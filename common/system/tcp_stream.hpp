#pragma once

#include <array>

#include <boost/asio/buffer.hpp>
#include <boost/system/system_error.hpp>
#include <sys/uio.h>

#include "common/budget.hpp"
#include "common/system/fd.hpp"

namespace screenhost {

/// A TCP socket for Beast and Asio. Reads and writes block, but only within the time set by set_budget().
class TcpStream {
public:
    using ErrorCode = boost::system::error_code;

    explicit TcpStream(Fd socket);

    const Fd& socket() const { return socket_; }
    /// The IP address of the other end.
    std::string peer() const;
    void set_option(int level, int option, int value) const;

    enum class Limit {
        /// The budget covers all later reads and writes together.
        Total,
        /// The budget restarts whenever any bytes are read or written.
        Stall,
        /// A read takes only what has arrived already, and otherwise fails with `would_block`.
        NoWait,
    };

    void set_budget(Budget budget, Limit limit = Limit::Total);
    /// Returns false if neither bytes nor the end of the stream arrive within the budget.
    bool await_input() { return await(Direction::In); }
    /// Calls shutdown(2). Any thread may call this.
    void shut(int how) const;
    /// Prepares to close: shuts down writing, then discards input for up to 5 s. Closing with unread input
    /// would reset the connection, and the peer could lose the reply.
    void linger();

    // As in Asio, these two report errors through an optional ErrorCode& argument, or throw without one.
    std::size_t read_some(const auto& buffers, auto&... error) {
        return transfer(Direction::In, gather(buffers), error...);
    }
    std::size_t write_some(const auto& buffers, auto&... error) {
        return transfer(Direction::Out, gather(buffers), error...);
    }

private:
    enum class Direction { In, Out };

    struct Pieces {
        std::array<iovec, 32> items;
        std::size_t count = 0;
    };

    static Pieces gather(const auto& buffers) {
        Pieces pieces;
        const auto end = boost::asio::buffer_sequence_end(buffers);
        for (auto it = boost::asio::buffer_sequence_begin(buffers);
             it != end && pieces.count < pieces.items.size(); ++it) {
            const boost::asio::const_buffer buffer = *it;
            if (buffer.size() > 0) {
                pieces.items[pieces.count++] = {const_cast<void*>(buffer.data()), buffer.size()};
            }
        }
        return pieces;
    }

    bool await(Direction direction);
    std::size_t transfer(Direction direction, Pieces pieces, ErrorCode& error);
    std::size_t transfer(Direction direction, const Pieces& pieces);

    Fd socket_;
    Budget budget_{30s};
    Limit limit_ = Limit::Total;
    Millis stall_limit_{};
};

}  // namespace screenhost
