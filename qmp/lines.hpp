#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace screenhost::qmp {

/// Cuts a byte stream into lines, however it arrives.
class Lines {
public:
    explicit Lines(std::size_t max_line_bytes) : max_line_bytes_(max_line_bytes) {}

    void add(std::string_view bytes);
    /// The next whole line that is not blank. Throws SCREEN_UNAVAILABLE at one that is too long.
    std::optional<std::string> next();
    /// Drops all up to and including `marker`; false if it has not come yet.
    bool skip_past(char marker);

private:
    std::size_t max_line_bytes_;
    std::string buffer_;
    std::size_t start_ = 0;
    /// No line ends between `start_` and here, so a long line is searched only once.
    std::size_t searched_ = 0;
};

}  // namespace screenhost::qmp
