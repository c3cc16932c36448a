#pragma once

#include <climits>

#include "common/error.hpp"
#include "guest/wire/files.hpp"

namespace screenhost::machine {

inline void check_path(const std::string& field, const std::string& path) {
    if (path.find('\0') != std::string::npos) {
        throw invalid(field, Problem::Malformed,
                      "'" + field + "' holds a NUL character, which no file name can.");
    }
    if (path.size() >= PATH_MAX) {
        throw invalid(field, Problem::TooLong,
                      "'" + field + "' is longer than 4095 bytes. Use a shorter one.");
    }
}

/// Checks a path and calls `open`. If the guest rejects the path, the error names the field.
template <typename Open>
auto with_path(const std::string& path, Open&& open, const std::string& field = "path") {
    check_path(field, path);
    try {
        return open();
    } catch (const Error& error) {
        if (error.code() == Code::InvalidArgument) {
            throw invalid(field, Problem::Malformed, error.what());
        }
        throw;
    }
}

/// Limits what a guest says of a file to what a reply can express.
inline void clamp_file_status(auto& status) {
    // RFC 3339 cannot express a time after the end of the year 9999.
    constexpr std::int64_t latest_ms = 253'402'300'799'999;
    status.type = std::min(status.type, wire::EntryType::Other);
    status.size = std::min<std::uint64_t>(status.size, INT64_MAX);
    status.modified_ms = std::clamp(status.modified_ms, -latest_ms / 8, latest_ms);
}

}  // namespace screenhost::machine
