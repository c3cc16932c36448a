#pragma once

#include "api/message.hpp"
#include "screens/access/memory_budget.hpp"

// Reading a JSON body within limits on its size, and on the memory that it takes once it is parsed.
namespace screenhost::api {

struct BodyLimit {
    std::size_t bytes = 0;
    std::size_t values = 0;
};

/// Throws PAYLOAD_TOO_LARGE past the limit, and RATE_LIMITED if no memory comes free for it within the
/// budget.
std::string read_json_body(const BodySource& source, std::optional<std::uint64_t> length, BodyLimit limit,
                           screens::MemoryBudget::Share& memory, const Budget& budget);

/// Returns the object that the body holds. An empty body is an empty object. Throws INVALID_ARGUMENT or
/// UNSUPPORTED_MEDIA_TYPE.
Json parse_json_body(std::string_view body, const std::string& content_type);

}  // namespace screenhost::api
