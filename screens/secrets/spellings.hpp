#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <boost/container/static_vector.hpp>

// The ways in which shells, JSON, URLs, HTML and programming languages write one character.
namespace screenhost::screens {

/// The longest spelling is a surrogate pair in JSON that has been quoted again.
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
    /// At this offset, the text's end or an ellipsis kept a spelling from being read.
    std::optional<std::size_t> cut_at;
};

/// Returns everything that the text at `at` may stand for. Escapes of letters and digits are left out, since
/// no encoder writes them.
Spellings spellings_at(std::string_view text, std::size_t at);

constexpr bool may_begin_escape(char byte) {
    return byte == '\\' || byte == '%' || byte == '&' || byte == '+';
}

}  // namespace screenhost::screens
