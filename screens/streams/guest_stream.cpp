#include "screens/streams/guest_stream.hpp"

#include "machine/stopped_calls.hpp"

namespace screenhost::screens {

Error no_such_port() {
    return {Code::NotFound,
            "No open port has this address. It may have been closed: open it again for a new one."};
}

GuestStream::GuestStream(Pass pass, std::unique_ptr<machine::Channel> channel, std::shared_ptr<void> kept,
                         std::stop_token port_closed)
    : pass_(std::move(pass)),
      kept_(std::move(kept)),
      port_closed_(std::move(port_closed)),
      channel_(std::move(channel)),
      on_interruption_(pass_.budget().stop_token(), [this] { channel_->abort(); }),
      on_port_closed_(port_closed_, [this] { channel_->abort(); }) {}

void GuestStream::check() const {
    pass_.check();
    if (port_closed_.stop_requested()) {
        throw no_such_port();
    }
    // One person's calls are not interrupted when another takes control, but a stream could go on for hours.
    if (pass_.caller().is_person()) {
        pass_.check_hold(pass_.screen().row());
    }
}

std::optional<std::string_view> GuestStream::receive() {
    std::optional<std::string_view> bytes;
    try {
        bytes = channel_->receive();
    } catch (const Error&) {
        check();
        throw;
    }
    pass_.screen().right_of_way.give_way(bytes.value_or("").size());
    // Check after the read, so that nothing which the guest has sent since an interruption gets out.
    check();
    if (observer_ && bytes && !bytes->empty()) {
        observer_->received(pass_, *bytes);
    }
    return bytes;
}

std::size_t GuestStream::send(std::string_view bytes) {
    pass_.screen().right_of_way.give_way(bytes.size());
    check();
    try {
        bytes = bytes.substr(0, channel_->send(bytes));
    } catch (const Error&) {
        check();
        throw;
    }
    sent_ += bytes.size();
    if (observer_ && !bytes.empty()) {
        observer_->sent(pass_, bytes);
    }
    return bytes.size();
}

std::optional<pollfd> GuestStream::prepare_wait(Want want) {
    // Check last: an interruption after this point wakes the wait.
    const std::optional<pollfd> wait = channel_->prepare_wait(want);
    check();
    return wait;
}

bool GuestStream::close() {
    return channel_->close(Budget(machine::stopped_call_limit)) == sent_;
}

}  // namespace screenhost::screens
