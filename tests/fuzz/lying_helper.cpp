#include "tests/fuzz/lying_helper.hpp"

namespace screenhost::fuzz {
namespace {

constexpr wire::Session only_session = 1;

/// The event comes ahead of the reply.
struct AskForEvent {
    static constexpr wire::Tag tag = 900;
    using Reply = wire::Done;
    wire::Tag event = 0;
    std::string payload;
};

std::string raw_frame(wire::Kind kind, wire::Tag tag, std::uint32_t id, std::string_view payload) {
    std::string frame = wire::begin_frame({kind, tag, id, only_session}).append(payload);
    wire::end_frame(frame);
    return frame;
}

}  // namespace

void LyingHelper::reply_with(wire::Kind kind, std::vector<std::string> payloads) {
    // The host asks nothing of a process that it has not heard from lately.
    send_event(wire::desktop::Status::tag, wire::encode(wire::desktop::Status{{640, 480}}));
    const std::scoped_lock lock(mutex_);
    kind_ = kind;
    payloads_.assign(payloads.begin(), payloads.end());
}

void LyingHelper::send_event(wire::Tag tag, std::string_view payload) {
    desktop_.link().call(AskForEvent{tag, std::string(payload)}, Budget(60s));
}

void LyingHelper::serve(const Fd& stream) {
    wire::FrameReader reader;
    for (;;) {
        const std::span<char> space = reader.space();
        const ssize_t count = TEMP_FAILURE_RETRY(::read(stream.get(), space.data(), space.size()));
        if (count <= 0) {
            return;
        }
        reader.filled(count);
        while (const auto frame = reader.next()) {
            Peer::send(stream, answer(*frame));
        }
    }
}

std::string LyingHelper::answer(const wire::Frame& frame) {
    const wire::Header& header = frame.header;
    if (header.kind == wire::Kind::Hello) {
        return raw_frame(wire::Kind::Welcome, 0, 0, frame.payload);
    }
    if (frame.is<AskForEvent>()) {
        const auto asked = frame.as<AskForEvent>();
        return raw_frame(wire::Kind::Event, asked.event, 0, asked.payload) +
               raw_frame(wire::Kind::Reply, header.tag, header.id, "");
    }
    const std::scoped_lock lock(mutex_);
    std::string reply = raw_frame(kind_, header.tag, header.id, payloads_.at(0));
    if (header.id != 0 && payloads_.size() > 1) {
        payloads_.pop_front();
    }
    return reply;
}

}  // namespace screenhost::fuzz
