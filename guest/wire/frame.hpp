#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "guest/wire/codec.hpp"

// The host and a helper process exchange these frames on a virtio-serial port.
//
// A serial port has no notion of a connection. When one side dies, the other may be left with half a frame,
// and the restarted side may read stale bytes. So every greeting (Announce, Hello or Welcome) is preceded by
// a run of zeros longer than any frame. The zeros complete a half-read frame with an invalid trailer, so it
// is discarded. Each side also puts a random number in its greeting, so that neither stale frames nor the
// contents of a file in transit can be mistaken for frames of the new session.
//
// A request is a struct with `static constexpr Tag tag` and `using Reply = ...`. An event has only the tag.
namespace screenhost::wire {

using Tag = std::uint16_t;
using Session = std::uint64_t;

constexpr std::size_t max_payload = 512 << 10;

enum class Kind : std::uint8_t {
    /// The guest says that it has no session.
    Announce,
    /// The host asks for a new session, with a random number as the payload.
    Hello,
    /// The guest answers a Hello with the new session's id, and echoes the Hello's payload.
    Welcome,
    /// A request with id 0 gets no reply.
    Request,
    Reply,
    Failure,
    Event,
};

struct Header {
    Kind kind = Kind::Event;
    Tag tag = 0;
    std::uint32_t id = 0;
    Session session = 0;
};

struct Frame {
    Header header;
    std::string_view payload;

    template <typename Message>
    bool is() const {
        return header.tag == Message::tag;
    }
    template <typename Message>
    Message as() const {
        return decode<Message>(payload);
    }
};

/// This reply says only that the request succeeded.
struct Done {};

enum class Fault : std::uint8_t { Unavailable, Invalid, NotFound, Denied, NoSpace, TooLarge, Unsupported };

struct Failure {
    Fault fault = Fault::Unavailable;
    std::string message;
};

/// Guest code throws this to answer a request with a Failure. The API's caller sees the message.
class Refusal : public std::runtime_error {
public:
    Refusal(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
    Fault fault() const { return fault_; }

private:
    Fault fault_;
};

/// Returns a random number other than zero.
std::uint64_t new_nonce();

std::string begin_frame(const Header& header);
/// Throws a Refusal if the payload is too large.
void end_frame(std::string& frame);

template <typename Message>
std::string make_frame(const Header& header, const Message& message) {
    std::string frame = begin_frame(header);
    Encoder(frame).put(message);
    end_frame(frame);
    return frame;
}

/// Makes an Announce, Hello or Welcome frame, preceded by enough zeros to flush out any half-read frame.
std::string make_greeting(Kind kind, Session session, std::uint64_t nonce);

/// Finds the whole frames in a stream and skips all other bytes, in fixed memory and linear time.
class FrameReader {
public:
    /// Returns the buffer to read more bytes into. This invalidates the payloads of earlier frames, so call
    /// it only after next() has run out of frames.
    std::span<char> space();
    void filled(std::size_t count) { end_ += count; }
    std::optional<Frame> next();

private:
    std::string buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

}  // namespace screenhost::wire
