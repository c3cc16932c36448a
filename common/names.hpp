#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace screenhost {

// Converts enums to and from text. Declare names_of() beside the enum, with the names in the values' order:
//     constexpr auto names_of(Egress) { return make_names("none", "internet"); }

template <typename... Text>
constexpr auto make_names(Text... names) {
    return std::array<std::string_view, sizeof...(names)>{names...};
}

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
    return names_of(value).at(static_cast<std::size_t>(value));
}

template <typename Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
    constexpr auto names = names_of(Enum{});
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) {
            return static_cast<Enum>(i);
        }
    }
    return std::nullopt;
}

/// Returns the names as "a, b, c", for messages that list the choices.
template <typename Enum>
std::string list_names() {
    std::string list;
    for (const std::string_view name : names_of(Enum{})) {
        list.append(list.empty() ? "" : ", ").append(name);
    }
    return list;
}

}  // namespace screenhost
