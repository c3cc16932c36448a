#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace screenhost::qmp {

/// A key by its meaning, as an X keysym: `z` is the key that types z on the guest's layout.
using Keysym = std::uint32_t;

/// Keys that go down in this order, and come up in reverse.
using Chord = std::vector<Keysym>;

/// Reads names such as "ctrl+shift+Tab": xdotool's, OpenAI's and Playwright's, in any case.
/// Throws INVALID_ARGUMENT, naming the key that is unknown.
Chord parse_chord(std::string_view text);

}  // namespace screenhost::qmp
