#pragma once

#include "screens/access/gate.hpp"

namespace screenhost::screens {

/// A caller's channel into a guest that outlasts the call which opened it: a tunnel, a port's connection,
/// DevTools or a command's input. This is where rules 17 and 18 of docs/people.md are kept for all of them.
///
/// The stream has a Pass of its own. When that is interrupted, the channel is aborted at once, and every
/// method throws the cause. Taking control waits until the stream has been destroyed.
class GuestStream final : public Duplex {
public:
    /// Is told of the bytes that pass.
    class Observer {
    public:
        virtual ~Observer() = default;
        virtual void sent(const Pass& pass, std::string_view bytes) = 0;
        virtual void received(const Pass& pass, std::string_view bytes) = 0;
    };

    /// `kept` is whatever must last as long as the stream. `port_closed` also ends the stream.
    GuestStream(Pass pass, std::unique_ptr<machine::Channel> channel, std::shared_ptr<void> kept = {},
                std::stop_token port_closed = {});

    void observe(std::unique_ptr<Observer> observer) { observer_ = std::move(observer); }
    const Pass& pass() const { return pass_; }
    /// Throws if the stream has been interrupted.
    void check() const;

    std::optional<std::string_view> receive() override;
    std::size_t send(std::string_view bytes) override;
    void finish() override { channel_->finish(); }
    std::optional<pollfd> prepare_wait(Want want) override;

    /// Lets the guest take what has been sent, for up to `limit`. See machine::Channel::flush().
    void flush(Seconds limit) { channel_->flush(pass_.step(limit)); }
    void abort() { channel_->abort(); }
    /// Closes the stream, and returns whether the guest has passed on all that was sent.
    bool close();

private:
    using OnStop = std::stop_callback<std::function<void()>>;

    const Pass pass_;
    const std::shared_ptr<void> kept_;
    const std::stop_token port_closed_;
    const std::unique_ptr<machine::Channel> channel_;
    const OnStop on_interruption_;
    const OnStop on_port_closed_;
    std::unique_ptr<Observer> observer_;
    std::uint64_t sent_ = 0;
};

Error no_such_port();

}  // namespace screenhost::screens
