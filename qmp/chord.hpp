#pragma once

#include <cstdint>
#include <string>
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

/// Returns the key that types a character, or 0 for a control character that no key types.
Keysym keysym_of(char32_t character);
/// Returns the character that a key types, or 0 if the key types none.
char32_t character_of(Keysym key);
/// Returns a name for use in messages, such as "Return".
std::string keysym_name(Keysym key);

}  // namespace screenhost::qmp
