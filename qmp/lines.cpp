#include "qmp/lines.hpp"

#include "common/error.hpp"

namespace screenhost::qmp {

void Lines::add(std::string_view bytes) {
    buffer_.erase(0, start_).append(bytes);
    searched_ -= start_;
    start_ = 0;
}

std::optional<std::string> Lines::next() {
    while (true) {
        searched_ = std::min(buffer_.find('\n', searched_), buffer_.size());
        if (searched_ - start_ > max_line_bytes_) {
            throw unavailable("The VM sent a message of more than " + std::to_string(max_line_bytes_) +
                              " bytes. Restart the screen if this goes on.");
        }
        if (searched_ == buffer_.size()) {
            return std::nullopt;
        }
        std::string line = buffer_.substr(start_, searched_ - start_);
        start_ = ++searched_;
        if (line.find_first_not_of(" \t\r") != std::string::npos) {
            return line;
        }
    }
}

bool Lines::skip_past(char marker) {
    const std::size_t found = buffer_.find(marker, start_);
    start_ = searched_ = found == std::string::npos ? buffer_.size() : found + 1;
    return found != std::string::npos;
}

}  // namespace screenhost::qmp
