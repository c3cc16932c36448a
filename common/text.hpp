#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace screenhost {

/// Replaces each invalid sequence with U+FFFD.
std::string valid_utf8(std::string_view bytes);
std::u32string to_utf32(std::string_view utf8);
std::string to_utf8(std::u32string_view text);
std::size_t count_characters(std::string_view utf8);

/// Returns at most `characters` characters of valid UTF-8. A text that was cut ends in an ellipsis.
std::string clip(std::string_view text, std::size_t characters);

/// Strips the byte order mark that Windows editors put at the start of UTF-8 text.
std::string_view without_bom(std::string_view text);

std::string lower_case(std::string_view ascii);
std::vector<std::string> split(std::string_view text, char separator);
std::optional<std::int64_t> parse_int(std::string_view digits);

void append_base64(std::string& out, std::string_view bytes);
std::string to_base64(std::string_view bytes);
/// Throws INVALID_ARGUMENT if the text is not base64.
std::string from_base64(std::string_view text);

}  // namespace screenhost
