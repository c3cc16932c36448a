#include "api/http/url.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost::api {

std::string percent_encode(std::string_view text) {
    return boost::urls::encode(text, boost::urls::unreserved_chars);
}

std::string percent_decode(const std::string& text, bool plus_is_space) {
    const auto encoded = boost::urls::make_pct_string_view(text);
    std::string decoded = encoded ? encoded->decode(boost::urls::encoding_opts(plus_is_space)) : "";
    if (!encoded || valid_utf8(decoded) != decoded) {
        throw Error(Code::InvalidArgument, "The URL is not percent-encoded UTF-8 at '" + clip(text, 60) +
                                               "'. Write a '%' itself as %25.");
    }
    return decoded;
}

// Parsed by hand: a strict URL parser would refuse the brackets and non-ASCII text that curl sends unescaped.
Url parse_url(std::string_view target) {
    const std::size_t mark = std::min(target.find('?'), target.size());
    Url parsed{.query = Json::object()};
    for (const std::string& segment : split(target.substr(0, mark), '/')) {
        if (!segment.empty()) {
            parsed.segments.push_back(percent_decode(segment));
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

std::string make_url(std::string path, const std::map<std::string, std::string>& parameters,
                     const Json& query) {
    for (const auto& [name, value] : parameters) {
        boost::replace_first(path, "{" + name + "}", percent_encode(value));
    }
    char separator = '?';
    for (const auto& [name, value] : query.members()) {
        path += std::exchange(separator, '&') + name + "=" + percent_encode(value.as_string());
    }
    return path;
}

}  // namespace screenhost::api
