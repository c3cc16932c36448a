#include "api/target.hpp"

#include <boost/url/pct_string_view.hpp>

#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost::api {
namespace {

std::string percent_decode(const std::string& text, bool plus_is_space) {
    const auto encoded = boost::urls::make_pct_string_view(text);
    std::string decoded = encoded ? encoded->decode(boost::urls::encoding_opts(plus_is_space)) : "";
    if (!encoded || valid_utf8(decoded) != decoded) {
        throw Error(Code::InvalidArgument, "The URL is not percent-encoded UTF-8 at '" + clip(text, 60) +
                                               "'. Write a '%' itself as %25.");
    }
    return decoded;
}

}  // namespace

// Not one strict parse of the whole: curl sends brackets and letters beyond ASCII as they are.
Target parse_target(std::string_view target) {
    const std::size_t mark = std::min(target.find('?'), target.size());
    Target parsed{.query = Json::object()};
    for (const std::string& segment : split(target.substr(0, mark), '/')) {
        if (!segment.empty()) {
            parsed.segments.push_back(percent_decode(segment, false));
        }
    }
    for (const std::string& pair : split(target.substr(std::min(mark + 1, target.size())), '&')) {
        if (pair.empty()) {
            continue;
        }
        const std::size_t equals = std::min(pair.find('='), pair.size());
        const std::string name = percent_decode(pair.substr(0, equals), true);
        if (parsed.query.has(name)) {
            throw invalid(clip(name, 100), Problem::Conflict,
                          "'" + clip(name, 100) + "' is given twice. Give it once.");
        }
        parsed.query.set(name, percent_decode(pair.substr(std::min(equals + 1, pair.size())), true));
    }
    return parsed;
}

}  // namespace screenhost::api
