#include "api/json_body.hpp"

#include <fmt/format.h>

namespace screenhost::api {
namespace {

/// For a sign-in or a ticket, and for a stray body on a GET.
constexpr BodyLimit small_body{16 << 10, 100};
/// For a list of 1,000 screens, or an allow-list.
constexpr BodyLimit medium_body{128 << 10, 2000};

/// A body is parsed, searched for keys, hashed, and copied for history and for the guest.
constexpr std::size_t copies_of_a_body = 10;
constexpr std::size_t bytes_per_value = 512;

Error body_too_long(std::size_t limit) {
    return Error(Code::PayloadTooLarge,
                 fmt::format("The body is over this route's limit of {} KiB. Send large data as a file.",
                             limit >> 10))
        .with("limit_bytes", static_cast<std::int64_t>(limit));
}

}  // namespace

BodyLimit usual_body_limit(const std::string& method, const screens::Access& access) {
    if (access.callers == screens::Callers::Anyone || method == "GET" || method == "DELETE") {
        return small_body;
    }
    const bool goes_to_guest =
        access.target == screens::Target::Input || access.permission == store::Permission::Exec;
    return goes_to_guest ? large_body : medium_body;
}

std::string read_json_body(const BodySource& source, std::optional<std::uint64_t> length, BodyLimit limit,
                           screens::MemoryBudget::Share& memory, const Budget& budget) {
    if (length.value_or(0) > limit.bytes) {
        throw body_too_long(limit.bytes);
    }
    std::string body;
    for (std::string_view piece = source(budget); !piece.empty(); piece = source(budget)) {
        if (body.size() + piece.size() > limit.bytes) {
            throw body_too_long(limit.bytes);
        }
        // Only a body that has begun to arrive gets memory, and then all at once. Many that each had a part
        // would go on one at a time.
        const std::size_t expected = body.empty() ? piece.size() : limit.bytes;
        memory.reserve(copies_of_a_body * length.value_or(expected), budget);
        body += piece;
    }
    const std::size_t values = Json::count_values(body);
    if (values > limit.values) {
        throw Error(Code::PayloadTooLarge,
                    fmt::format("The body is over this route's limit of {} JSON values.", limit.values))
            .with("limit_values", static_cast<std::int64_t>(limit.values));
    }
    const std::size_t cost = copies_of_a_body * body.size() + bytes_per_value * values;
    memory.reserve(cost, budget);
    memory.keep(cost);
    return body;
}

}  // namespace screenhost::api
