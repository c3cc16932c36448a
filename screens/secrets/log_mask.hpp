#pragma once

#include <mutex>

#include "common/log.hpp"
#include "screens/secrets/mask.hpp"

namespace screenhost::screens {

/// Keeps values out of the log, where an error can quote a guest. They are held in memory, as a line can be
/// logged while the database is locked or broken.
class LogMask {
public:
    void add(const std::string& name, const std::string& value);

private:
    std::string apply(std::string line);

    std::mutex mutex_;
    Mask mask_;
    const LogFilter filter_{[this](std::string line) { return apply(std::move(line)); }};
};

}  // namespace screenhost::screens
