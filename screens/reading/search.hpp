#pragma once

#include <clocale>
#include <cwctype>

#include <boost/algorithm/string/trim.hpp>

#include "common/text.hpp"
#include "guest/wire/tree.hpp"

// Case-insensitive text search.
namespace screenhost::screens {

inline wire::Term term_of(std::string_view text) {
    static const locale_t unicode = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    wire::Term term;
    for (const char32_t letter : to_utf32(text)) {
        const auto spelled = [](wint_t form) { return to_utf8(std::u32string(1, form)); };
        const wint_t lower = ::towlower_l(letter, unicode);
        // A Term keeps two cases of each letter. A few letters have more, so always keep the one written.
        term.push_back({spelled(lower), spelled(lower == letter ? ::towupper_l(letter, unicode)
                                                                : static_cast<wint_t>(letter))});
    }
    return term;
}

/// Splits a query at each '|', so that "save|open" finds either word.
inline std::vector<wire::Term> terms_of(std::string_view query) {
    std::vector<wire::Term> terms;
    for (std::string& part : split(query, '|')) {
        boost::trim(part);
        if (!part.empty()) {
            terms.push_back(term_of(part));
        }
    }
    return terms;
}

inline bool mentions(std::string_view text, std::string_view part) {
    return wire::contains(text, term_of(part));
}

inline bool same_text(std::string_view one, std::string_view other) {
    return count_characters(one) == count_characters(other) && mentions(one, other);
}

}  // namespace screenhost::screens
