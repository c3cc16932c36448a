#include "guest/core/channel.hpp"

#include <utility>

namespace screenhost::guest {
namespace {

wire::Refusal channel_closed() {
    return {wire::Fault::Unavailable, "The host has closed the channel."};
}

}  // namespace

std::string_view Channel::peek(Sink* sink) {
    std::unique_lock lock(mutex_);
    const bool needs_piece = piece_consumed_ == piece_.size();
    idle_sink_ = sink;
    readable_.wait(lock, [&] { return closed_ || !needs_piece || ended_ || !received_.empty(); });
    idle_sink_ = nullptr;
    if (closed_) {
        throw channel_closed();
    }
    if (needs_piece && received_.empty()) {
        lock.unlock();
        give_credit(0, 1);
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
    give_credit(count, wire::channel_credit_step);
}

void Channel::give_credit(std::size_t count, std::size_t step) {
    std::unique_lock lock(mutex_);
    consumed_ += count;
    credit_owed_ += count;
    if (credit_owed_ >= step) {
        const wire::ChannelCredit credit{id_, static_cast<std::uint32_t>(std::exchange(credit_owed_, 0))};
        lock.unlock();
        opener_.push(credit);
    }
}

void Channel::pour_into(Sink& sink) {
    for (std::string_view bytes = peek(&sink); !bytes.empty(); bytes = peek(&sink)) {
        if (const std::size_t count = sink.write_some(bytes); count > 0) {
            consume(count);
        } else {
            sink.await_room();
        }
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
    std::unique_lock lock(mutex_);
    // Write the bytes from this thread if they fit. Waking the reading thread would cost as much as the
    // write.
    std::size_t written = 0;
    if (idle_sink_ != nullptr && received_.empty()) {
        try {
            written = idle_sink_->write_some(bytes);
        } catch (const wire::Refusal&) {
            written = 0;  // The reading thread meets the same error, and reports it.
        }
    }
    consumed_ += written;
    credit_owed_ += written;
    if (written < bytes.size()) {
        received_.emplace_back(bytes.substr(written));
        readable_.notify_one();
    }
    lock.unlock();
    give_credit(0, wire::channel_credit_step);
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

}  // namespace screenhost::guest
