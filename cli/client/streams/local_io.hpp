#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include <sys/types.h>

#include "common/system/fd.hpp"

// Other programs share our stdin and stdout, so nothing here changes whether a descriptor blocks.
namespace screenhost::cli {

/// Reads a descriptor that it does not own, in such a way that another thread can end the wait.
class LocalInput {
public:
    /// With a `position` of 0 or more, it reads a file from there and leaves the file's own position alone.
    explicit LocalInput(int fd, off_t position = -1);

    /// Returns the next bytes, "" at the end of the input, or nothing after a stop. Throws if reading fails.
    std::optional<std::string> read(const std::stop_token& stop);

    static constexpr std::size_t max_piece_bytes = 64 << 10;

private:
    int fd_;
    off_t position_;
    Fd stopped_;
    std::string buffer_;
};

/// Writes all of the bytes. Returns false if that fails, as it does when the reader has gone.
bool write_output(int fd, std::string_view bytes);

/// Prints "screenhost: TEXT" as a line of stderr, also on a terminal in raw mode.
void print_notice(std::string_view text);

}  // namespace screenhost::cli
