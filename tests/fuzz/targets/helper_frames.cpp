#include "guest/wire/frame.hpp"
#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {
namespace {

/// Each as it would be sent.
std::vector<std::string> frames_in(const std::vector<std::string_view>& pieces) {
    std::vector<std::string> frames;
    wire::FrameReader reader;
    for (std::string_view piece : pieces) {
        while (!piece.empty()) {
            const std::span<char> space = reader.space();
            require(!space.empty() && space.size() <= 8 * wire::max_payload,
                    "the reader's memory is bounded");
            const std::size_t count = piece.copy(space.data(), space.size());
            piece.remove_prefix(count);
            reader.filled(count);
            while (const auto frame = reader.next()) {
                wire::end_frame(frames.emplace_back(wire::begin_frame(frame->header).append(frame->payload)));
            }
        }
    }
    return frames;
}

}  // namespace

bool helper_frames(std::string_view bytes) {
    const std::vector<std::string> frames = frames_in({bytes});
    require(frames == frames_in(pieces_of(bytes, 40)), "pieces give the same frames");
    std::size_t at = 0;
    for (const std::string& frame : frames) {
        at = bytes.find(frame, at);
        require(at != std::string::npos, "each frame is in the stream, in order");
        at += frame.size();
    }
    // A greeting is half a megabyte, too slow for every run.
    if (bytes.size() % 64 == 0) {
        static const std::string greeting = wire::make_greeting(wire::Kind::Welcome, 7, 9);
        const std::vector<std::string> greeted = frames_in({bytes, greeting});
        require(!greeted.empty() && greeting.ends_with(greeted.back()), "a greeting gets through");
    }
    return !frames.empty();
}

}  // namespace screenhost::fuzz
