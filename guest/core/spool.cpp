#include "guest/core/spool.hpp"

#include <algorithm>

namespace screenhost::guest {

void Spool::append(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::size_t at = total_ % capacity_;
        const std::string_view part = bytes.substr(0, capacity_ - at);
        ring_.replace(at, part.size(), part);
        total_ += part.size();
        bytes.remove_prefix(part.size());
    }
}

wire::Output Spool::read(std::uint64_t from, std::size_t limit) const {
    const std::uint64_t offset = std::clamp<std::uint64_t>(from, total_ - ring_.size(), total_);
    const std::size_t count = std::min<std::uint64_t>(limit, total_ - offset);
    std::string bytes = ring_.substr(offset % capacity_, count);
    bytes.append(ring_, 0, count - bytes.size());
    return {offset, std::move(bytes)};
}

}  // namespace screenhost::guest
