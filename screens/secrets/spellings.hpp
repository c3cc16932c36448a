#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <boost/container/static_vector.hpp>

// The ways in which shells, JSON, URLs, HTML and programming languages write one character.
namespace screenhost::screens {

/// No spelling takes more of a text. The longest is a surrogate pair in JSON that has been quoted again.
constexpr std::size_t longest_spelling = 15;

struct Spelling {
    /// What it stands for.
    std::string bytes;
    /// How much of the text it takes.
    std::size_t length = 0;
};

struct Spellings {
    /// The byte itself comes first.
    boost::container::static_vector<Spelling, 3> all;
    /// Where the text's end or an ellipsis has kept a spelling from being read.
    std::optional<std::size_t> cut_at;
};

/// All that the text at `at` may stand for. An escape of a letter or a digit is left out, as no encoder
/// writes one.
Spellings spellings_at(std::string_view text, std::size_t at);

constexpr bool may_begin_escape(char byte) {
    return byte == '\\' || byte == '%' || byte == '&' || byte == '+';
}

}  // namespace screenhost::screens
