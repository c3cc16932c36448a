#include "common/text.hpp"

#include <algorithm>
#include <charconv>

#include <openssl/evp.h>
#include <sodium.h>
#include <utf8cpp/utf8.h>

#include "common/error.hpp"

namespace screenhost {

std::string valid_utf8(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    utf8::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(text));
    return text;
}

std::u32string to_utf32(std::string_view utf8) {
    return utf8::utf8to32(valid_utf8(utf8));
}

std::string to_utf8(std::u32string_view text) {
    return utf8::utf32to8(text);
}

std::size_t count_characters(std::string_view utf8) {
    return to_utf32(utf8).size();
}

std::string clip(std::string_view text, std::size_t characters) {
    // No character is longer than 4 bytes, so the rest need not be decoded.
    std::u32string decoded = to_utf32(text.substr(0, 4 * (characters + 1)));
    if (decoded.size() > characters) {
        decoded.resize(characters);
        decoded.back() = U'…';
    }
    return to_utf8(decoded);
}

std::string_view without_bom(std::string_view text) {
    return text.substr(utf8::starts_with_bom(text) ? 3 : 0);
}

std::string lower_case(std::string_view ascii) {
    std::string lower(ascii);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t begin = 0; begin <= text.size();) {
        const std::size_t end = std::min(text.find(separator, begin), text.size());
        parts.emplace_back(text.substr(begin, end - begin));
        begin = end + 1;
    }
    return parts;
}

std::optional<std::int64_t> parse_int(std::string_view digits) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    return error == std::errc() && end == digits.end() ? std::optional(value) : std::nullopt;
}

// This uses OpenSSL's encoder, because libsodium's is constant-time and too slow for screenshots.
void append_base64(std::string& out, std::string_view bytes) {
    const std::size_t start = out.size();
    out.resize(start + (bytes.size() + 2) / 3 * 4);
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(out.data() + start),
                    reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
}

std::string to_base64(std::string_view bytes) {
    std::string text;
    append_base64(text, bytes);
    return text;
}

std::string from_base64(std::string_view text) {
    std::string bytes(text.size(), '\0');
    std::size_t size = 0;
    if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                          text.size(), "\r\n", &size, nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
        throw Error(Code::InvalidArgument, "The text is not base64.");
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace screenhost
