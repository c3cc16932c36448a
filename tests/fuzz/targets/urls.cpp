// A request's path and query, with each parameter read as each type.

#include "api/http/url.hpp"
#include "api/routes/tree.hpp"
#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {
namespace {

constexpr std::array<void (*)(const api::Field&), 8> field_readers{
    [](const api::Field& field) { field.boolean(); },
    [](const api::Field& field) {
        require(std::abs(field.integer(-9, 9).value()) <= 9, "a number is in range");
    },
    [](const api::Field& field) { format_time(field.time().value()); },
    [](const api::Field& field) { field.size(); },
    [](const api::Field& field) { field.text(10); },
    [](const api::Field& field) { field.list(1, 4).back().choice<api::TreeFormat>(); },
    [](const api::Field& field) { api::read_numbered(field, 'e'); },
    [](const api::Field& field) { api::read_window(field); },
};

}  // namespace

bool urls(std::string_view bytes) {
    return accepts({Code::InvalidArgument}, [&] {
        const api::Url target = api::parse_url(bytes);
        for (const std::string& segment : target.segments) {
            require(!segment.empty() && valid_utf8(segment) == segment, "a segment is UTF-8");
        }
        const api::Field query(target.query, api::Notation::Query);
        for (const auto& member : target.query.members()) {
            for (const auto read : field_readers) {
                accepts({Code::InvalidArgument}, [&] { read(query.require(member.first)); });
            }
        }
    });
}

}  // namespace screenhost::fuzz
