#include "api/http/json_body.hpp"

#include <fmt/format.h>

#include "common/text.hpp"

namespace screenhost::api {
namespace {

/// Copies to budget for: a body is parsed, scanned for API keys, hashed, recorded and sent to the guest.
constexpr std::size_t copies_of_a_body = 10;
constexpr std::size_t bytes_per_value = 512;

Error body_too_long(std::size_t limit) {
    return Error(Code::PayloadTooLarge,
                 fmt::format("The body is over this route's limit of {} KiB. Send large data as a file.",
                             limit >> 10))
        .with("limit_bytes", static_cast<std::int64_t>(limit));
}

}  // namespace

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
        // Reserve memory for the whole body once it starts to arrive. With piecemeal reservations, many
        // bodies could each hold a part of the budget and block one another.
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

Json parse_json_body(std::string_view body, const std::string& content_type) {
    body = without_bom(body);
    if (body.find_first_not_of(" \t\r\n") == std::string_view::npos) {
        return Json::object();
    }
    // Accept the form type too, since `curl -d` sends it by default.
    const std::string type = lower_case(split(content_type, ';').front());
    if (!type.empty() && type.find("json") == std::string::npos &&
        type != "application/x-www-form-urlencoded") {
        throw Error(Code::UnsupportedMediaType,
                    fmt::format("The body is sent as '{}'. Send JSON, with 'Content-Type: application/json'.",
                                clip(type, 80)));
    }
    Json json;
    try {
        json = Json::parse(body);
    } catch (const Error& error) {
        throw invalid("body", Problem::Malformed, error.what());
    }
    if (!json.is_object()) {
        throw invalid("body", Problem::Malformed, "The body must be a JSON object, in braces.");
    }
    return json;
}

}  // namespace screenhost::api
