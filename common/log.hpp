#pragma once

#include <functional>
#include <memory>

#include <spdlog/formatter.h>

#include "common/json.hpp"
#include "common/names.hpp"

namespace screenhost {

enum class LogFormat { Text, Json };

constexpr auto names_of(LogFormat /*tag*/) {
    return make_names("text", "json");
}

/// Formats each message as one line, with its time, its level and the thread's LogFields.
std::unique_ptr<spdlog::formatter> log_formatter(LogFormat format);

/// While this object lives, the given fields, except null ones, are added to this thread's log messages.
class LogFields {
public:
    explicit LogFields(Json fields);
    LogFields(const LogFields&) = delete;
    ~LogFields();
};

/// While this object lives, all threads' log messages pass through `filter`, which must not itself log.
class LogFilter {
public:
    explicit LogFilter(std::function<std::string(std::string)> filter);
    LogFilter(const LogFilter&) = delete;
    ~LogFilter();

    static std::string apply_all(std::string text);

private:
    const std::function<std::string(std::string)> filter_;
};

}  // namespace screenhost
