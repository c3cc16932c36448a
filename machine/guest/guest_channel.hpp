#pragma once

#include "machine/channel.hpp"
#include "machine/guest/link.hpp"

namespace screenhost::machine {

class GuestChannels;

/// The host's end of one channel (see guest/wire/channels.hpp).
class GuestChannel final : public Channel {
public:
    GuestChannel(GuestChannels& channels, wire::Session session);
    GuestChannel(const GuestChannel&) = delete;
    ~GuestChannel() override;

    /// Sends the request that opens the channel, and returns its reply. Cancelling the call aborts the
    /// channel.
    template <typename Request>
    typename Request::Reply open(Request request, const Budget& budget) {
        request.channel = id_;
        Link::PendingReply reply = link_.begin(request, session_);
        const std::stop_callback on_stop(budget.stop_token(), [this] { abort(); });
        return reply.perform<typename Request::Reply>(budget);
    }

    /// Says that the guest's work is done, so that the destructor need not wait for it.
    void mark_done();

    std::optional<std::string_view> receive() override;
    std::size_t send(std::string_view bytes) override;
    void finish() override;
    std::optional<pollfd> prepare_wait(Want want) override;
    void flush(const Budget& budget) override;
    void abort() override;
    std::optional<std::uint64_t> close(const Budget& budget) override;

private:
    friend class GuestChannels;

    // GuestChannels calls these on the link's thread.
    void take(const wire::ChannelData& data);
    void take(const wire::ChannelCredit& credit);
    void take(const wire::ChannelEnd& end);
    void take(const wire::ChannelFailed& failed);

    // The caller of the next five functions must hold `mutex_`.
    void fail(const Error& error);
    void begin_close(bool reset);
    void announce();
    bool has_news() const { return !received_.empty() || (guest_has_ended_ && !end_was_received_); }
    void throw_if_failed() const;

    GuestChannels& channels_;
    Link& link_;
    const wire::Session session_;
    const Wakeup wakeup_;
    /// receive() returns a view of this.
    std::string piece_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    bool is_polled_ = false;
    std::string received_;
    /// The bytes that were received but not yet credited, whether or not receive() has returned them.
    std::size_t uncredited_ = 0;
    std::size_t credit_ = wire::channel_window;
    bool guest_has_ended_ = false;
    bool end_was_received_ = false;
    bool host_has_ended_ = false;
    bool was_aborted_ = false;
    std::optional<Error> failure_;
    bool is_closed_ = false;
    std::optional<Link::PendingReply> closing_;
    wire::ChannelId id_ = 0;
};

/// Opens channels on a link to the helper's daemon, and gives each the events that are meant for it.
class GuestChannels {
public:
    explicit GuestChannels(Link& link);

    /// Returns a channel that is yet to be opened.
    std::unique_ptr<GuestChannel> make(const Budget& budget) {
        return std::make_unique<GuestChannel>(*this, link_.await_session(budget));
    }

    /// Opens a channel with a request that changes nothing by itself.
    template <typename Request>
    std::unique_ptr<Channel> open(const Request& request, const Budget& budget) {
        std::unique_ptr<GuestChannel> channel = make(budget);
        harmless([&] { return channel->open(request, budget); });
        return channel;
    }

    /// See Machine::connect().
    std::unique_ptr<Channel> connect(std::uint16_t port, const Budget& budget);

private:
    friend class GuestChannel;

    template <typename Event>
    void deliver(const wire::Frame& frame);
    void fail_those_of_ended_sessions();

    Link& link_;
    std::mutex mutex_;
    std::map<wire::ChannelId, GuestChannel*> open_;
    wire::ChannelId last_id_ = 0;
    const std::shared_ptr<void> listening_;
};

}  // namespace screenhost::machine
