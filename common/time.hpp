#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace screenhost {

using namespace std::chrono_literals;
using Millis = std::chrono::milliseconds;
using Seconds = std::chrono::seconds;
using Time = std::chrono::time_point<std::chrono::system_clock, Millis>;

/// The wall clock, used for timestamps and timers. Tests inject their own.
class Clock {
public:
    virtual ~Clock() = default;
    virtual Time now() const { return std::chrono::floor<Millis>(std::chrono::system_clock::now()); }
};

/// Writes RFC 3339 in UTC, with milliseconds.
std::string format_time(Time time);
/// Reads RFC 3339 with any offset.
std::optional<Time> parse_time(std::string_view text);

}  // namespace screenhost
