#pragma once

#include "api/message.hpp"
#include "screens/access/memory_budget.hpp"

// Reads JSON bodies, with limits on their size and on the memory that they take once parsed.
namespace screenhost::api {

struct BodyLimit {
    std::size_t bytes = 0;
    std::size_t values = 0;
};

/// Reads the whole body. Throws PAYLOAD_TOO_LARGE if it exceeds `limit`, and RATE_LIMITED if memory for it
/// cannot be reserved before `budget` runs out.
std::string read_json_body(const BodySource& source, std::optional<std::uint64_t> length, BodyLimit limit,
                           screens::MemoryBudget::Share& memory, const Budget& budget);

/// Returns the object that the body holds. An empty body is an empty object. Throws INVALID_ARGUMENT or
/// UNSUPPORTED_MEDIA_TYPE.
Json parse_json_body(std::string_view body, const std::string& content_type);

}  // namespace screenhost::api
