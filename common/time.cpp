#include "common/time.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/chrono.h>

namespace screenhost {

std::string format_time(Time time) {
    const auto seconds = std::chrono::floor<Seconds>(time);
    return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(seconds.time_since_epoch().count()),
                       (time - seconds).count());
}

std::optional<Time> parse_time(std::string_view text) {
    std::string upper(text);
    std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
    std::tm fields{};
    const char* rest = strptime(upper.c_str(), "%Y-%m-%dT%H:%M:%S", &fields);
    Millis fraction{0};
    if (rest != nullptr && *rest == '.') {
        for (int weight = 100; std::isdigit(static_cast<unsigned char>(*++rest)) != 0; weight /= 10) {
            fraction += Millis(weight * (*rest - '0'));
        }
    }
    rest = rest != nullptr ? strptime(rest, "%z", &fields) : nullptr;
    if (rest != upper.c_str() + upper.size()) {
        return std::nullopt;
    }
    const Seconds offset(fields.tm_gmtoff);
    const int day = fields.tm_mday;
    const Seconds local(timegm(&fields));
    if (fields.tm_mday != day) {  // An invalid date: timegm() turns 30 February into March.
        return std::nullopt;
    }
    return Time(local - offset + fraction);
}

}  // namespace screenhost
