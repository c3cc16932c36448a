#include "guest/linux/text.hpp"

#include <iterator>

#include <boost/nowide/utf/utf.hpp>

namespace screenhost::guest {

std::string as_utf8(std::string_view bytes) {
    namespace utf = boost::nowide::utf;
    std::string text;
    for (auto at = bytes.begin(); at != bytes.end();) {
        auto end = at;
        utf::code_point character = utf::utf_traits<char>::decode(end, bytes.end());
        if (!utf::is_valid_codepoint(character)) {
            character = static_cast<unsigned char>(*at);
            end = at + 1;
        }
        utf::utf_traits<char>::encode(character, std::back_inserter(text));
        at = end;
    }
    return text;
}

}  // namespace screenhost::guest
