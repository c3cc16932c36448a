#include "guest/wire/frame.hpp"

#include <algorithm>
#include <cstring>
#include <random>

namespace screenhost::wire {
namespace {

// A frame consists of the opener, the payload's length, the Header, the payload and the trailer.
constexpr std::string_view opener = "\xF5SH1";
constexpr std::string_view trailer = "\xF6\x9D\xC1\xFE";
constexpr std::size_t length_size = 4;
constexpr std::size_t header_size = 15;
constexpr std::size_t payload_start = opener.size() + length_size + header_size;
constexpr std::size_t max_frame = payload_start + max_payload + trailer.size();
constexpr std::size_t least_space = 2048;

}  // namespace

std::uint64_t new_nonce() {
    std::random_device source;
    return (std::uint64_t{source()} << 32) | source() | 1;
}

std::string begin_frame(const Header& header) {
    std::string frame(opener);
    frame.append(length_size, '\0');
    Encoder(frame).put(header);
    return frame;
}

void end_frame(std::string& frame) {
    const std::size_t length = frame.size() - payload_start;
    if (length > max_payload) {
        throw Refusal(Fault::TooLarge, "A message of " + std::to_string(length) +
                                           " bytes is too large to pass between host and guest. Send less.");
    }
    frame.replace(opener.size(), length_size, encode(static_cast<std::uint32_t>(length)));
    frame.append(trailer);
}

std::string make_greeting(Kind kind, Session session, std::uint64_t nonce) {
    return std::string(max_frame, '\0') + make_frame({.kind = kind, .session = session}, nonce);
}

std::span<char> FrameReader::space() {
    if (begin_ == end_) {
        begin_ = end_ = 0;
    }
    if (buffer_.size() - end_ < least_space) {
        // Compact the buffer only when that frees at least half of it, which keeps the total copying linear.
        if (begin_ > 0 && begin_ >= buffer_.size() / 2) {
            std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
            end_ -= begin_;
            begin_ = 0;
        } else {
            buffer_.resize(std::max(2 * least_space, 2 * buffer_.size()));
        }
    }
    return {buffer_.data() + end_, buffer_.size() - end_};
}

std::optional<Frame> FrameReader::next() {
    const std::string_view bytes(buffer_.data(), end_);
    for (;; ++begin_) {
        begin_ = std::min(bytes.find(opener.front(), begin_), end_);
        const std::string_view rest = bytes.substr(begin_);
        if (rest.size() < payload_start) {
            return std::nullopt;
        }
        Decoder decoder(rest.substr(opener.size()));
        const std::size_t length = decoder.next<std::uint32_t>();
        if (!rest.starts_with(opener) || length > max_payload) {
            continue;
        }
        const std::size_t size = payload_start + length + trailer.size();
        if (rest.size() < size) {
            return std::nullopt;
        }
        if (rest.substr(0, size).ends_with(trailer)) {
            begin_ += size;
            return Frame{decoder.next<Header>(), rest.substr(payload_start, length)};
        }
    }
}

}  // namespace screenhost::wire
