#include "api/http/flow.hpp"

#include "common/error.hpp"

namespace screenhost::api {
namespace {

/// How long a service may be silent once its client has stopped sending. The client may well have gone.
constexpr Seconds half_closed_limit{30};
constexpr Seconds no_limit = 24h * 365;

}  // namespace

void Flow::release(std::size_t count) {
    if (released_.empty() && released_early_ == 0 && count == held.size()) {
        return released_.swap(held);
    }
    release_early(count);
    held.erase(0, count);
    released_early_ -= count;
}

void Flow::release_early(std::size_t count) {
    if (count > released_early_) {
        released_.append(held, released_early_, count - released_early_);
        released_early_ = count;
    }
}

bool Flow::receive() {
    const std::optional<std::string_view> bytes = can_receive() ? from_.receive() : std::nullopt;
    if (bytes) {
        held.append(*bytes);
        source_has_ended_ = bytes->empty();
    }
    return bytes.has_value();
}

bool Flow::send() {
    if (released_.empty()) {
        return false;
    }
    std::size_t count = released_.size() - sent_;
    try {
        count = receiver_has_gone_ ? count : to_.send(std::string_view(released_).substr(sent_));
    } catch (const Error&) {
        receiver_has_gone_ = true;
    }
    sent_ += count;
    if (sent_ == released_.size()) {
        released_.clear();
        sent_ = 0;
    }
    return count > 0;
}

bool Passage::send() {
    const bool sent_up = up.send();
    const bool sent_down = down.send();
    if (up.source_has_ended() && up.is_sent()) {
        service.finish();
    }
    return sent_up || sent_down;
}

bool Passage::wait(Seconds silence) {
    const bool may_have_gone = up.source_has_ended() && down.is_sent();
    return await_any({{&client, {.receive = up.can_receive(), .send = !down.is_sent()}},
                      {&service, {.receive = down.can_receive(), .send = !up.is_sent()}}},
                     Budget(may_have_gone ? half_closed_limit : silence));
}

void relay(Passage& passage) {
    Flow& up = passage.up;
    Flow& down = passage.down;
    while (!down.receiver_has_gone() && !(down.source_has_ended() && down.is_sent())) {
        const bool received_up = up.receive();
        const bool received_down = down.receive();
        up.release_all();
        down.release_all();
        const bool sent = passage.send();
        if (!received_up && !received_down && !sent && !passage.wait(no_limit)) {
            return;
        }
    }
}

}  // namespace screenhost::api
