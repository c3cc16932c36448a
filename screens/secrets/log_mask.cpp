#include "screens/secrets/log_mask.hpp"

namespace screenhost::screens {

void LogMask::add(const std::string& name, const std::string& value) {
    const std::scoped_lock lock(mutex_);
    mask_.add(name, value);
}

std::string LogMask::apply(std::string line) {
    const std::scoped_lock lock(mutex_);
    return masked(std::move(line), mask_);
}

}  // namespace screenhost::screens
