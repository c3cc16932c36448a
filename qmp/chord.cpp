#include "qmp/chord.hpp"

#include <algorithm>
#include <array>

#include <xkbcommon/xkbcommon.h>

#include "common/embedded.hpp"
#include "common/error.hpp"
#include "common/json.hpp"
#include "common/text.hpp"

namespace screenhost {
std::span<const EmbeddedFile> key_aliases();
}

namespace screenhost::qmp {
namespace {

constexpr std::size_t max_chord_keys = 8;

/// Translates an alias, or one of Playwright's names such as KeyA, Digit1 and Numpad1, to X's name.
std::string x_key_name(std::string_view name) {
    // key_aliases.json lists key names that X lacks or uses differently, in lower case without separators.
    static const Json aliases = Json::parse(key_aliases().front().bytes);
    std::string plain = lower_case(name);
    std::erase_if(plain, [](char letter) { return letter == '_' || letter == ' '; });
    if (aliases.has(plain)) {
        return aliases[plain].as_string();
    }
    if (!plain.empty()) {
        const std::string stem = plain.substr(0, plain.size() - 1);
        std::string last(1, plain.back());
        const bool digit = parse_int(last).has_value();
        if (stem == (digit ? "digit" : "key")) {
            return last;
        }
        if (digit && stem == "numpad") {
            return "KP_" + last;
        }
    }
    return std::string(name);
}

Keysym named_key(std::string_view name) {
    const std::u32string characters = to_utf32(name);
    if (characters.size() == 1) {
        return keysym_of(characters[0]);
    }
    // xkbcommon would read any hexadecimal number as a key, whether or not such a key exists.
    if (name.find('\0') != std::string_view::npos || lower_case(name).starts_with("0x")) {
        return XKB_KEY_NoSymbol;
    }
    const std::string x_name = x_key_name(name);
    const Keysym exact = xkb_keysym_from_name(x_name.c_str(), XKB_KEYSYM_NO_FLAGS);
    return exact != XKB_KEY_NoSymbol ? exact
                                     : xkb_keysym_from_name(x_name.c_str(), XKB_KEYSYM_CASE_INSENSITIVE);
}

/// Splits a chord such as "ctrl+a" at each `+`. A `+` where a name should start is the plus key itself.
std::vector<std::string_view> split_key_names(std::string_view text) {
    std::vector<std::string_view> names;
    while (true) {
        const std::size_t start = text.find_first_not_of(' ');
        if (start == std::string_view::npos) {
            names.push_back(text.substr(0, names.empty() ? 1 : 0));
            return names;
        }
        const std::size_t end = text.find('+', start + 1);
        const std::string_view name = text.substr(start, end - start);
        names.push_back(name.substr(0, name.find_last_not_of(' ') + 1));
        if (end == std::string_view::npos) {
            return names;
        }
        text.remove_prefix(end + 1);
    }
}

}  // namespace

Chord parse_chord(std::string_view text) {
    const std::vector<std::string_view> names = split_key_names(text);
    if (names.size() > max_chord_keys) {
        throw Error(Code::InvalidArgument,
                    "At most " + std::to_string(max_chord_keys) + " keys can be pressed together.");
    }
    Chord chord;
    for (const std::string_view name : names) {
        Keysym key = named_key(name);
        if (key == XKB_KEY_NoSymbol) {
            throw Error(Code::InvalidArgument,
                        (name.empty() ? "A key is missing in '" + clip(text, 40) + "'"
                                      : "Unknown key '" + clip(name, 40) + "'") +
                            ". Join names such as ctrl, shift, Return, F5 or a with '+'; use the type "
                            "action for text.");
        }
        // Ignore the case of letters in a combination of keys, because models write CTRL+S for ctrl+s.
        if (names.size() > 1) {
            key = xkb_keysym_to_lower(key);
        }
        if (std::ranges::count(chord, key) == 0) {
            chord.push_back(key);
        }
    }
    return chord;
}

Keysym keysym_of(char32_t character) {
    if (character == U'\n' || character == U'\r') {
        return XKB_KEY_Return;
    }
    const bool has_key = character == U'\t' || character == U'\b' || character == 0x1b || character == 0x7f;
    const bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    return control && !has_key ? XKB_KEY_NoSymbol : xkb_utf32_to_keysym(character);
}

char32_t character_of(Keysym key) {
    return xkb_keysym_to_utf32(key);
}

std::string keysym_name(Keysym key) {
    std::array<char, 64> name{};
    xkb_keysym_get_name(key, name.data(), name.size());
    return name.data();
}

}  // namespace screenhost::qmp
