#include "guest/core/channel.hpp"

#include <utility>

namespace screenhost::guest {
namespace {

wire::Refusal channel_closed() {
    return {wire::Fault::Unavailable, "The host has closed the channel."};
}

}  // namespace

std::string_view Channel::peek() {
    std::unique_lock lock(mutex_);
    const bool needs_piece = piece_consumed_ == piece_.size();
    readable_.wait(lock, [&] { return closed_ || !needs_piece || ended_ || !received_.empty(); });
    if (closed_) {
        throw channel_closed();
    }
    if (needs_piece && received_.empty()) {
        lock.unlock();
        give_credit();
        return {};
    }
    if (needs_piece) {
        piece_ = std::move(received_.front());
        received_.pop_front();
        piece_consumed_ = 0;
    }
    return std::string_view(piece_).substr(piece_consumed_);
}

void Channel::consume(std::size_t count) {
    piece_consumed_ += count;
    consumed_ += count;
    credit_owed_ += count;
    if (credit_owed_ >= wire::channel_credit_step) {
        give_credit();
    }
}

void Channel::give_credit() {
    if (credit_owed_ > 0) {
        opener_.push(wire::ChannelCredit{id_, static_cast<std::uint32_t>(std::exchange(credit_owed_, 0))});
    }
}

void Channel::write(std::string_view bytes) {
    while (!bytes.empty()) {
        std::unique_lock lock(mutex_);
        writable_.wait(lock, [this] { return closed_ || credit_ > 0; });
        if (closed_) {
            throw channel_closed();
        }
        const std::string_view piece = bytes.substr(0, std::min(credit_, wire::max_channel_piece));
        credit_ -= piece.size();
        lock.unlock();
        const std::lock_guard turn(sending_);
        opener_.push(wire::ChannelData{id_, piece});
        bytes.remove_prefix(piece.size());
    }
}

void Channel::finish() {
    require_open();
    opener_.push(wire::ChannelEnd{id_});
}

void Channel::fail(const std::exception& error) {
    if (!accepted_) {
        opener_.fail(error);
    } else if (is_open()) {
        opener_.push(wire::ChannelFailed{id_, failure_of(error)});
    }
}

bool Channel::is_open() {
    const std::lock_guard lock(mutex_);
    return !closed_;
}

void Channel::require_open() {
    if (!is_open()) {
        throw channel_closed();
    }
}

void Channel::await_close() {
    std::unique_lock lock(mutex_);
    readable_.wait(lock, [this] { return closed_; });
}

bool Channel::was_reset() {
    const std::lock_guard lock(mutex_);
    return reset_;
}

void Channel::receive(std::string_view bytes) {
    if (bytes.empty()) {
        return;
    }
    std::string piece(bytes);
    {
        const std::lock_guard lock(mutex_);
        received_.push_back(std::move(piece));
    }
    readable_.notify_one();
}

void Channel::receive_end() {
    const std::lock_guard lock(mutex_);
    ended_ = true;
    readable_.notify_one();
}

void Channel::receive_credit(std::size_t count) {
    const std::lock_guard lock(mutex_);
    credit_ += count;
    writable_.notify_one();
}

void Channel::close(bool reset, const std::optional<Responder>& closer) {
    std::unique_lock lock(mutex_);
    closed_ = true;
    reset_ = reset;
    received_.clear();
    closer_ = closer;
    readable_.notify_one();
    writable_.notify_one();
    if (has_run_ && closer) {
        lock.unlock();
        closer->reply(consumed_.load());
    }
}

void Channel::run(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        fail(error);
    }
    std::unique_lock lock(mutex_);
    has_run_ = true;
    const std::optional<Responder> closer = closer_;
    lock.unlock();
    if (closer) {
        closer->reply(consumed_.load());
    }
}

bool Channel::has_run() {
    const std::lock_guard lock(mutex_);
    return has_run_;
}

void pour(Channel& channel, Sink& sink) {
    for (std::string_view bytes = channel.peek(); !bytes.empty(); bytes = channel.peek()) {
        channel.consume(sink.write_some(bytes));
    }
}

}  // namespace screenhost::guest
