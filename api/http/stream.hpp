#pragma once

#include <array>

#include <boost/asio/buffer.hpp>
#include <boost/system/system_error.hpp>
#include <sys/uio.h>

#include "common/budget.hpp"
#include "common/system/fd.hpp"

namespace screenhost::api {

/// A TCP socket that Beast can read and write, blocking, but never past a budget.
class Stream {
public:
    using ErrorCode = boost::system::error_code;

    explicit Stream(Fd socket);

    const Fd& socket() const { return socket_; }
    /// The address of the other end.
    std::string peer() const;

    enum class Limit {
        /// On all that follows.
        Total,
        /// On each stretch without progress.
        Stall,
    };

    void set_budget(Budget budget, Limit limit = Limit::Total);
    /// False if nothing came in time. The peer's leaving counts as something.
    bool await_input();
    /// shutdown(2), from any thread.
    void shut(int how) const;
    /// Ends the output, then drops input for a while: a close with input unread would reset the
    /// connection, and the peer could lose the reply.
    void linger();

    template <typename Buffers>
    std::size_t read_some(const Buffers& buffers, ErrorCode& error) {
        return transfer(Direction::In, gather(buffers), error);
    }

    template <typename Buffers>
    std::size_t write_some(const Buffers& buffers, ErrorCode& error) {
        return transfer(Direction::Out, gather(buffers), error);
    }

    template <typename Buffers>
    std::size_t read_some(const Buffers& buffers) {
        return transfer_or_throw(Direction::In, gather(buffers));
    }

    template <typename Buffers>
    std::size_t write_some(const Buffers& buffers) {
        return transfer_or_throw(Direction::Out, gather(buffers));
    }

private:
    enum class Direction { In, Out };

    struct Pieces {
        std::array<iovec, 32> items;
        std::size_t count = 0;
    };

    template <typename Buffers>
    static Pieces gather(const Buffers& buffers) {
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
    std::size_t transfer_or_throw(Direction direction, const Pieces& pieces);

    Fd socket_;
    Budget budget_{30s};
    std::optional<Millis> renewal_;
};

}  // namespace screenhost::api
