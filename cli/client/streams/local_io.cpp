#include "cli/client/streams/local_io.hpp"

#include <array>

#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <termios.h>

#include "common/error.hpp"

namespace screenhost::cli {

LocalInput::LocalInput(int fd, off_t position)
    : fd_(fd), position_(position), stopped_(::eventfd(0, EFD_CLOEXEC)), buffer_(max_piece_bytes, '\0') {
    if (!stopped_) {
        throw errno_error("Cannot wait for input");
    }
}

std::optional<std::string> LocalInput::read(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { ::eventfd_write(stopped_.get(), 1); });
    while (true) {
        std::array<pollfd, 2> waits{
            {{.fd = fd_, .events = POLLIN}, {.fd = stopped_.get(), .events = POLLIN}}};
        TEMP_FAILURE_RETRY(::poll(waits.data(), waits.size(), -1));
        if (stop.stop_requested()) {
            return std::nullopt;
        }
        const ssize_t count = position_ < 0 ? ::read(fd_, buffer_.data(), buffer_.size())
                                            : ::pread(fd_, buffer_.data(), buffer_.size(), position_);
        if (count >= 0) {
            position_ += position_ < 0 ? 0 : count;
            return buffer_.substr(0, static_cast<std::size_t>(count));
        }
        // EBADF counts as the end of input, because nohup leaves stdin open for writing only.
        if (errno == EBADF) {
            return "";
        }
        if (errno != EAGAIN && errno != EINTR) {
            throw errno_error("Cannot read the input");
        }
    }
}

bool write_output(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        if (const ssize_t count = ::write(fd, bytes.data(), bytes.size()); count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno == EAGAIN) {
            pollfd output{.fd = fd, .events = POLLOUT};
            ::poll(&output, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void print_notice(std::string_view text) {
    termios mode{};
    const bool is_raw = ::tcgetattr(STDERR_FILENO, &mode) == 0 && (mode.c_oflag & OPOST) == 0;
    write_output(STDERR_FILENO, is_raw ? fmt::format("\r\nscreenhost: {}\r\n", text)
                                       : fmt::format("screenhost: {}\n", text));
}

}  // namespace screenhost::cli
