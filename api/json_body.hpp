#pragma once

#include "api/message.hpp"
#include "screens/access/gate.hpp"

// Reading a JSON body within limits on its size, and on the memory that it takes once it is parsed.
namespace screenhost::api {

struct BodyLimit {
    std::size_t bytes = 0;
    std::size_t values = 0;
};

/// For text to paste, a command's input, or the longest batch of drags.
constexpr BodyLimit large_body{max_json_bytes, 20'000};

/// What the longest valid request of such a route fits in.
BodyLimit usual_body_limit(const std::string& method, const screens::Access& access);

/// Throws PAYLOAD_TOO_LARGE past the limit, and RATE_LIMITED if no memory comes free for it within the
/// budget.
std::string read_json_body(const BodySource& source, std::optional<std::uint64_t> length, BodyLimit limit,
                           screens::MemoryBudget::Share& memory, const Budget& budget);

}  // namespace screenhost::api
