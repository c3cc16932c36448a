#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace screenhost::qmp {

/// An X keysym, which names a keyboard key by its meaning: `z` is whichever key types z in the guest.
using Keysym = std::uint32_t;

/// A key combination. The keys are pressed in this order, and released in reverse.
using Chord = std::vector<Keysym>;

/// Parses a chord such as "ctrl+shift+Tab". Accepts xdotool's, OpenAI's and Playwright's key names, in upper
/// or lower case. Throws INVALID_ARGUMENT, naming the key that is unknown.
Chord parse_chord(std::string_view text);

/// Returns the key that types a character, or 0 for a control character that no key types.
Keysym keysym_of(char32_t character);
/// Returns the character that a key types, or 0 if the key types none.
char32_t character_of(Keysym key);
/// Returns a name for use in messages, such as "Return".
std::string keysym_name(Keysym key);

}  // namespace screenhost::qmp
