#include "machine/guest/guest_channel.hpp"

#include <fmt/format.h>

namespace screenhost::machine {
namespace {

Error helper_misbehaved() {
    return unavailable("The guest's helper has broken the channel's rules. Restart the screen.");
}

}  // namespace

GuestChannel::GuestChannel(GuestChannels& channels, wire::Session session)
    : channels_(channels), link_(channels.link_), session_(session) {
    const std::lock_guard lock(channels_.mutex_);
    id_ = ++channels_.last_id_;
    channels_.open_[id_] = this;
}

GuestChannel::~GuestChannel() {
    {
        const std::lock_guard lock(channels_.mutex_);
        channels_.open_.erase(id_);
    }
    if (!is_closed_ && guest_has_ended_) {
        link_.change_channels(session_, [this](ChannelOutbox& outbox) { outbox.drop(id_); });
        link_.post(wire::CloseChannel{id_});
        return;
    }
    close(Budget(stopped_call_limit));
    // A close that a hung guest has not read yet is cancelled along with its PendingReply.
    if (closing_) {
        link_.post(wire::CloseChannel{id_, was_aborted_});
    }
}

void GuestChannel::mark_done() {
    take(wire::ChannelEnd{});
}

std::optional<std::string_view> GuestChannel::receive() {
    const std::lock_guard lock(mutex_);
    if (!received_.empty()) {
        piece_.swap(received_);
        received_.clear();
        if (uncredited_ >= wire::channel_credit_step) {
            link_.post(wire::ChannelCredit{id_, static_cast<std::uint32_t>(std::exchange(uncredited_, 0))});
        }
        return piece_;
    }
    throw_if_failed();
    end_was_received_ = guest_has_ended_;
    return guest_has_ended_ ? std::optional(std::string_view()) : std::nullopt;
}

std::size_t GuestChannel::send(std::string_view bytes) {
    const std::lock_guard lock(mutex_);
    throw_if_failed();
    bytes = bytes.substr(0, failure_ ? 0 : credit_);
    credit_ -= bytes.size();
    std::size_t waiting = 0;
    if (!bytes.empty()) {
        link_.change_channels(session_, [&](ChannelOutbox& outbox) { waiting = outbox.add(id_, bytes); });
    }
    // Only credit for bytes that the guest has never had could let so many pile up.
    if (waiting > wire::channel_window) {
        fail(helper_misbehaved());
    }
    return bytes.size();
}

void GuestChannel::finish() {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(host_has_ended_, true) && !failure_) {
        link_.change_channels(session_, [this](ChannelOutbox& outbox) { outbox.add_end(id_); });
    }
}

std::optional<pollfd> GuestChannel::prepare_wait(Want want) {
    const std::lock_guard lock(mutex_);
    const bool would_throw = failure_ && !has_news();
    if ((want.receive && (has_news() || would_throw)) ||
        (want.send && (failure_ ? would_throw : credit_ > 0))) {
        return std::nullopt;
    }
    wakeup_.clear();
    is_polled_ = true;
    return wakeup_.watched();
}

void GuestChannel::flush(const Budget& budget) {
    finish();
    for (;;) {
        std::unique_lock lock(mutex_);
        const auto is_flushed = [this] { return credit_ == wire::channel_window; };
        if (!budget.wait(changed_, lock, [&] { return is_flushed() || failure_ || !received_.empty(); }) ||
            (budget.spent() && !is_flushed())) {
            throw unavailable("The program in the guest has stopped reading.");
        }
        if (is_flushed()) {
            return;
        }
        lock.unlock();
        receive();
    }
}

void GuestChannel::abort() {
    const std::lock_guard lock(mutex_);
    was_aborted_ = true;
    received_.clear();
    guest_has_ended_ = false;
    begin_close(true);
}

std::optional<std::uint64_t> GuestChannel::close(const Budget& budget) {
    {
        const std::lock_guard lock(mutex_);
        begin_close(false);
    }
    try {
        const auto passed_on = closing_ ? std::optional(closing_->get<std::uint64_t>(budget)) : std::nullopt;
        closing_.reset();
        return passed_on;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void GuestChannel::begin_close(bool reset) {
    if (std::exchange(is_closed_, true)) {
        return;
    }
    fail(unavailable("The connection to the guest has been closed."));
    link_.change_channels(session_, [this](ChannelOutbox& outbox) { outbox.drop(id_); });
    try {
        closing_.emplace(link_.begin(wire::CloseChannel{id_, reset}, session_));
    } catch (const Error&) {
        return;  // The session has ended, and with it the guest's end of the channel.
    }
}

void GuestChannel::take(const wire::ChannelData& data) {
    const std::lock_guard lock(mutex_);
    if (failure_ || guest_has_ended_) {
        return;
    }
    if (uncredited_ + data.bytes.size() > wire::channel_window) {
        return fail(helper_misbehaved());
    }
    uncredited_ += data.bytes.size();
    received_.append(data.bytes);
    announce();
}

void GuestChannel::take(const wire::ChannelCredit& credit) {
    const std::lock_guard lock(mutex_);
    credit_ = std::min(credit_ + credit.bytes, wire::channel_window);
    announce();
}

void GuestChannel::take(const wire::ChannelEnd& /*end*/) {
    const std::lock_guard lock(mutex_);
    guest_has_ended_ = guest_has_ended_ || !failure_;
    announce();
}

void GuestChannel::take(const wire::ChannelFailed& failed) {
    const std::lock_guard lock(mutex_);
    fail(error_from(failed.failure));
}

void GuestChannel::fail(const Error& error) {
    failure_ = failure_.value_or(error);
    announce();
}

void GuestChannel::announce() {
    changed_.notify_all();
    if (std::exchange(is_polled_, false)) {
        wakeup_.wake();
    }
}

void GuestChannel::throw_if_failed() const {
    if (failure_ && !has_news()) {
        throw Error(*failure_);
    }
}

template <typename Event>
void GuestChannels::deliver(const wire::Frame& frame) {
    if (frame.is<Event>()) {
        const auto event = frame.as<Event>();
        const std::lock_guard lock(mutex_);
        if (const auto found = open_.find(event.channel); found != open_.end()) {
            found->second->take(event);
        }
    }
}

GuestChannels::GuestChannels(Link& link)
    : link_(link),
      listening_(link.listen({[this](bool /*open*/) { fail_those_of_ended_sessions(); },
                              [this](const wire::Frame& event) {
                                  deliver<wire::ChannelData>(event);
                                  deliver<wire::ChannelCredit>(event);
                                  deliver<wire::ChannelEnd>(event);
                                  deliver<wire::ChannelFailed>(event);
                              }})) {}

void GuestChannels::fail_those_of_ended_sessions() {
    const std::lock_guard lock(mutex_);
    const wire::Session current = link_.session();
    for (const auto& [id, channel] : open_) {
        if (channel->session_ != current) {
            channel->take(wire::ChannelFailed{
                id, {wire::Fault::Unavailable, "The helper in the guest has restarted. Try again."}});
        }
    }
}

std::unique_ptr<Channel> GuestChannels::connect(std::uint16_t port, const Budget& budget) try {
    return open(wire::ConnectPort{.port = port}, budget);
} catch (const Error& error) {
    if (error.code() != Code::FileNotFound) {
        throw;
    }
    throw Error(Code::PortUnreachable,
                fmt::format("Nothing in the guest listens on port {} of its loopback address. Start the "
                            "program, on 127.0.0.1 or 0.0.0.0, and try again.",
                            port))
        .with("port", std::int64_t{port});
}

}  // namespace screenhost::machine
