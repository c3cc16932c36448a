#pragma once

#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include <boost/container/static_vector.hpp>

#include "common/text.hpp"

// Decodes "spellings": the ways in which shells, JSON, URLs, HTML and other languages write one character.
namespace screenhost::screens {

/// The length of the longest spelling, which is a JSON surrogate pair that has been escaped again.
constexpr std::size_t longest_spelling = 15;

struct Spelling {
    /// The spelling stands for these bytes.
    std::string bytes;
    /// The spelling takes up this many bytes of the text.
    std::size_t length = 0;
};

struct Spellings {
    /// The first spelling is the text's own byte, read literally.
    boost::container::static_vector<Spelling, 3> all;
    /// Set if the text's end or an ellipsis, at this offset, cut a possible spelling short.
    std::optional<std::size_t> cut_at;
};

/// Reads the escape that begins at one place in a text.
class EscapeReader {
public:
    EscapeReader(std::string_view text, std::size_t at) : text_(text), begin_(at), at_(at) {}

    Spellings read() && {
        if (begin_ < text_.size()) {
            found_.all.push_back({std::string(1, text_[begin_]), 1});
        }
        if (take("\\")) {
            read_after_backslash();
        } else if (take("%")) {
            read_after_percent();
        } else if (take("&")) {
            read_entity();
        } else if (take("+")) {
            add_byte(' ');
        }
        return std::move(found_);
    }

private:
    /// Returns NUL where the text ends or has an ellipsis, and notes that place in `cut_at`.
    char peek(std::size_t ahead = 0) {
        const std::string_view rest = text_.substr(at_ + ahead);
        if (rest.empty() || rest.starts_with("…")) {
            found_.cut_at = at_ + ahead;
            return '\0';
        }
        return rest.front();
    }

    bool take(std::string_view word) {
        for (std::size_t i = 0; i < word.size(); ++i) {
            if (peek(i) != word[i]) {
                return false;
            }
        }
        at_ += word.size();
        return true;
    }

    std::optional<char32_t> take_number(int base, int fewest_digits, int most_digits) {
        char32_t number = 0;
        int count = 0;
        for (; count < most_digits; ++count, ++at_) {
            const char digit = peek();
            unsigned value = 0;
            if (std::from_chars(&digit, &digit + 1, value, base).ec != std::errc()) {
                break;
            }
            number = number * base + value;
        }
        return count >= fewest_digits ? std::optional(number) : std::nullopt;
    }

    void add(std::string bytes) {
        if (std::isalnum(static_cast<unsigned char>(bytes.front())) == 0) {
            found_.all.push_back({std::move(bytes), at_ - begin_});
        }
    }

    void add_byte(std::optional<char32_t> byte) {
        if (byte && *byte <= 0xff) {
            add(std::string(1, static_cast<char>(*byte)));
        }
    }

    void add_character(std::optional<char32_t> code) {
        if (code && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff)) {
            add(to_utf8(std::u32string(1, *code)));
        }
    }

    void read_after_backslash() {
        constexpr std::string_view letters = "abeEfnrtv";
        constexpr std::string_view controls = "\a\b\x1b\x1b\f\n\r\t\v";
        if (const std::size_t letter = letters.find(peek()); letter != std::string_view::npos) {
            ++at_;
            add_byte(controls[letter]);
        } else if (take("x")) {
            // \xNN stands for a byte in a shell, and for a character in Python.
            const std::optional<char32_t> code = take_number(16, 2, 2);
            add_byte(code);
            add_character(code >= 0x80U ? code : std::nullopt);
        } else if (take("u")) {
            read_utf16();
        } else if (take("U")) {
            add_character(take_number(16, 8, 8));
        } else {
            add_byte(take_number(8, 3, 3));
        }
    }

    void read_utf16() {
        const std::optional<char32_t> high = take_number(16, 4, 4);
        if (!high || *high < 0xd800 || *high > 0xdbff) {
            return add_character(high);
        }
        if (take("\\u") || take("\\\\u") || take(R"(\\\\u)")) {
            if (const char32_t low = take_number(16, 4, 4).value_or(0); low >= 0xdc00 && low <= 0xdfff) {
                add_character(0x10000 + ((*high - 0xd800) << 10) + (low - 0xdc00));
            }
        }
    }

    void read_after_percent() {
        const std::optional<char32_t> byte = take_number(16, 2, 2);
        add_byte(byte);
        // A URL within a URL is encoded twice.
        if (byte == U'%') {
            add_byte(take_number(16, 2, 2));
        } else if (byte == U'+') {
            add_byte(' ');
        }
    }

    void read_entity() {
        constexpr std::array<std::pair<std::string_view, char>, 5> names{
            {{"amp;", '&'}, {"lt;", '<'}, {"gt;", '>'}, {"quot;", '"'}, {"apos;", '\''}}};
        for (const auto& [name, character] : names) {
            if (take(name)) {
                return add_byte(character);
            }
        }
        if (take("#")) {
            const std::optional<char32_t> code = take("x") ? take_number(16, 1, 6) : take_number(10, 1, 7);
            add_character(take(";") ? code : std::nullopt);
        }
    }

    const std::string_view text_;
    const std::size_t begin_;
    std::size_t at_;
    Spellings found_;
};

/// Returns everything that the text at `at` may stand for. Escapes of letters and digits are left out, since
/// no encoder writes them.
inline Spellings spellings_at(std::string_view text, std::size_t at) {
    return EscapeReader(text, at).read();
}

constexpr bool may_begin_escape(char byte) {
    return byte == '\\' || byte == '%' || byte == '&' || byte == '+';
}

}  // namespace screenhost::screens
