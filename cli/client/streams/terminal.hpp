#pragma once

#include <algorithm>
#include <atomic>

#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>

#include "cli/client/streams/local_io.hpp"
#include "common/error.hpp"
#include "common/geometry.hpp"

namespace screenhost::cli {

/// Returns the local terminal's columns and rows, within the API's limits, or 80x24 if there is none.
inline Size terminal_size() {
    constexpr int most = 1000;
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (winsize size{}; ::ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0) {
            return {std::min<int>(size.ws_col, most), std::min<int>(size.ws_row, most)};
        }
    }
    return {80, 24};
}

/// The mode of the terminal on stdin. Any thread may call this, and the destructor restores the mode.
class TerminalMode {
public:
    TerminalMode() { ::tcgetattr(STDIN_FILENO, &original_); }
    ~TerminalMode() { restore(); }

    /// Makes the terminal pass on every key, and show output as it is.
    void make_raw() {
        termios raw = original_;
        ::cfmakeraw(&raw);
        is_raw_ = true;
        ::tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    }

    void restore() {
        if (is_raw_.exchange(false)) {
            ::tcsetattr(STDIN_FILENO, TCSANOW, &original_);
        }
    }

    /// Also undoes what a remote program such as vim has switched on and had no chance to switch off: the
    /// alternate screen, a hidden cursor, mouse and focus reports, bracketed paste, keypad modes and colours.
    void reset() {
        pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT};
        const bool was_raw = is_raw_;
        restore();
        if (was_raw && ::isatty(STDOUT_FILENO) != 0 && ::poll(&output, 1, 0) == 1) {
            write_output(STDOUT_FILENO,
                         "\033[?1047l\033[?25h\033[?1000;1002;1003;1004;1006;2004;1l\033>\033[m\n");
        }
    }

private:
    termios original_{};
    std::atomic<bool> is_raw_ = false;
};

/// Looks among typed keys for ssh's way to leave, which is `~.` at the start of a line. `~~` there is one
/// `~`.
class EscapeKeys {
public:
    /// Returns the keys to pass on, or nothing if the user wants to leave.
    std::optional<std::string> filter(std::string_view typed) {
        std::string keys;
        for (const char key : typed) {
            if (std::exchange(after_tilde_, false)) {
                if (key == '.') {
                    return std::nullopt;
                }
                keys += key == '~' ? "" : "~";
            } else if (at_line_start_ && key == '~') {
                after_tilde_ = true;
                continue;
            }
            keys += key;
            at_line_start_ = key == '\r' || key == '\n';
        }
        return keys;
    }

private:
    bool at_line_start_ = true;
    bool after_tilde_ = false;
};

}  // namespace screenhost::cli
