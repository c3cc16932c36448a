#pragma once

#include "api/field.hpp"
#include "screens/reading/desktop_reader.hpp"

// Windows and accessibility trees in requests and replies.
namespace screenhost::api {

enum class TreeFormat { Both, Text, Elements };

constexpr auto names_of(TreeFormat /*tag*/) {
    return make_names("both", "text", "elements");
}

/// Reads the number of an id such as "e12" or "r3".
std::optional<int> read_numbered(const Field& field, char letter);
std::optional<std::uint32_t> read_window(const Field& field);
/// Reads `query`, `max_elements` and `budget_ms`.
screens::TreeOptions read_tree_options(const Field& fields);

Json window_json(const wire::Window& window);
Json mark_json(const screens::Element& element);
Json outline_json(const screens::Outline& outline, TreeFormat format);

}  // namespace screenhost::api
