#pragma once

#include <algorithm>
#include <array>
#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <termios.h>

#include "common/error.hpp"
#include "common/system/fd.hpp"
#include "tests/support/client.hpp"

namespace screenhost::test {

/// A program on a pseudo-terminal of 80x24, as it runs in a terminal's window on the host.
class LocalTerminal {
public:
    /// `command` is the arguments of env(1).
    explicit LocalTerminal(std::vector<std::string> command)
        : window_(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
        ::unlockpt(window_.get());
        device_ = open_file(::ptsname(window_.get()), O_RDWR | O_NOCTTY);
        resize(80, 24);
        command.insert(command.begin(), "/usr/bin/env");
        std::vector<char*> arguments(command.size() + 1);
        std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
        pid_ = ::fork();
        if (pid_ == 0) {
            ::prctl(PR_SET_PDEATHSIG, SIGKILL);
            ::setsid();
            ::ioctl(device_.get(), TIOCSCTTY, 0);
            for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
                ::dup2(device_.get(), fd);
            }
            ::execv(arguments[0], arguments.data());
            ::_exit(127);
        }
    }

    ~LocalTerminal() {
        if (!status_) {
            signal(SIGKILL);
            ::waitpid(pid_, nullptr, 0);
        }
    }

    void type(std::string_view keys) const { write_all(window_, keys); }
    void signal(int number) const { ::kill(pid_, number); }
    void close_window() { window_ = Fd(); }

    void resize(unsigned short columns, unsigned short rows) const {
        const winsize size{.ws_row = rows, .ws_col = columns};
        ::ioctl(window_.get(), TIOCSWINSZ, &size);
    }

    bool is_raw() const {
        termios mode{};
        ::tcgetattr(device_.get(), &mode);
        return (mode.c_lflag & (ICANON | ECHO)) == 0;
    }

    /// Waits for this text, and returns what has appeared between the last wait's text and it.
    std::string await(const std::string& text) {
        try {
            eventually(text, [&] {
                take_output();
                return unread_.find(text) != std::string::npos;
            });
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(error.what() + (" in: " + unread_));
        }
        const std::string before = unread_.substr(0, unread_.find(text));
        unread_.erase(0, before.size() + text.size());
        return before;
    }

    /// Waits for the program's end. Returns its exit code, or 128 plus the signal.
    int await_exit() {
        eventually("the program to end", [&] {
            take_output();
            if (int status = 0; ::waitpid(pid_, &status, WNOHANG) == pid_) {
                status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
            }
            return status_.has_value();
        });
        return *status_;
    }

private:
    void take_output() {
        std::array<char, 4096> piece{};
        for (pollfd output{.fd = window_.get(), .events = POLLIN}; ::poll(&output, 1, 0) == 1;) {
            const ssize_t count = ::read(window_.get(), piece.data(), piece.size());
            if (count <= 0) {
                throw errno_error("Cannot read the terminal");
            }
            unread_.append(piece.data(), static_cast<std::size_t>(count));
        }
    }

    Fd window_;
    /// Keeping this open preserves the terminal's mode after the program has ended.
    Fd device_;
    pid_t pid_ = 0;
    std::optional<int> status_;
    std::string unread_;
};

}  // namespace screenhost::test
