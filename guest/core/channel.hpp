#pragma once

#include <condition_variable>
#include <deque>

#include "guest/core/server.hpp"
#include "guest/wire/channels.hpp"

namespace screenhost::guest {

/// Somewhere that takes a channel's bytes. Any thread may use it, but only one at a time.
class Sink {
public:
    /// The longest that await_room() waits, so that closing a stalled channel takes no longer.
    static constexpr int patience_ms = 50;

    virtual ~Sink() = default;
    /// Never blocks. Returns how many bytes were taken, which may be none. Throws if no more can ever be
    /// taken.
    virtual std::size_t write_some(std::string_view bytes) = 0;
    virtual void await_room() = 0;
};

/// The guest's end of a channel (see guest/wire/channels.hpp). One thread may read while another writes. Once
/// the host has closed the channel, reading and writing throw.
class Channel {
public:
    /// Channels take `sending` in turns, so that at most one of them is ahead of any other message.
    Channel(wire::ChannelId id, const Responder& opener, std::mutex& sending)
        : id_(id), opener_(opener), sending_(sending) {}

    /// Answers the request that has opened the channel.
    template <typename Reply>
    void accept(const Reply& reply) {
        opener_.reply(reply);
        accepted_ = true;
    }

    /// Waits for the host's next bytes, which stay valid until consume(). Returns none at the end.
    std::string_view peek() { return peek(nullptr); }
    /// Marks the first bytes of peek() as passed on.
    void consume(std::size_t count);
    /// Writes the host's bytes to the sink, until the host's direction ends.
    void pour_into(Sink& sink);
    /// Blocks while the host is behind with reading.
    void write(std::string_view bytes);
    /// Ends the guest's direction.
    void finish();
    /// Tells the host that the work has failed, unless the host has closed the channel.
    void fail(const std::exception& error);

    bool is_open();
    void require_open();
    /// Only the reading thread may call this.
    void await_close();
    /// Whether the host has closed the channel and asked for a reset.
    bool was_reset();

    // ChannelService calls the rest.
    void receive(std::string_view bytes);
    void receive_end();
    void receive_credit(std::size_t count);
    /// `closer` is answered once the channel's work has ended.
    void close(bool reset, const std::optional<Responder>& closer);
    /// Runs the channel's work, and reports its failure to the host.
    void run(const std::function<void()>& work);
    bool has_run();

private:
    /// While this waits, receive() may write to `sink` itself.
    std::string_view peek(Sink* sink);
    /// Counts bytes as passed on, and gives the host credit once at least `step` bytes are owed.
    void give_credit(std::size_t count, std::size_t step);

    const wire::ChannelId id_;
    const Responder opener_;
    std::mutex& sending_;
    bool accepted_ = false;

    // Only the reading thread uses these two.
    std::string piece_;
    std::size_t piece_consumed_ = 0;

    std::mutex mutex_;
    std::condition_variable readable_;
    std::condition_variable writable_;
    std::deque<std::string> received_;
    /// Set while the reading thread has nothing to write to this sink.
    Sink* idle_sink_ = nullptr;
    std::atomic<std::uint64_t> consumed_ = 0;
    std::size_t credit_owed_ = 0;
    std::size_t credit_ = wire::channel_window;
    bool ended_ = false;
    bool closed_ = false;
    bool reset_ = false;
    bool has_run_ = false;
    std::optional<Responder> closer_;
};

}  // namespace screenhost::guest
