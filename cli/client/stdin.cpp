#include "cli/client/stdin.hpp"

#include <array>
#include <filesystem>
#include <iostream>

#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/system/fd.hpp"
#include "common/time.hpp"

namespace screenhost::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_input_bytes = 2 << 20;
// An inherited pipe may be silent for this long at first, and then for longer once it has brought some input.
constexpr Millis first_input_patience = 1s;
constexpr Millis more_input_patience = 10s;

bool stdin_is_ready(Millis patience) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    return ::poll(&input, 1, static_cast<int>(patience.count())) != 0;
}

enum class PipeEnd { None, Reading, Writing };

/// Throws if this user may not look at the process.
PipeEnd end_held_by(pid_t process, const fs::path& pipe) {
    PipeEnd held = PipeEnd::None;
    for (const fs::directory_entry& fd : fs::directory_iterator(fmt::format("/proc/{}/fd", process))) {
        std::error_code closed;
        if (fs::read_symlink(fd, closed) == pipe) {
            // The permissions of a link in /proc/PID/fd show the mode in which the file was opened.
            const bool writes =
                (fd.symlink_status(closed).permissions() & fs::perms::owner_write) != fs::perms::none;
            held = std::max(held, writes ? PipeEnd::Writing : PipeEnd::Reading);
        }
    }
    return held;
}

pid_t parent_of(pid_t process) {
    const std::string status = read_file(fmt::format("/proc/{}/status", process));
    return std::stoi(status.substr(status.find("\nPPid:") + 6));
}

/// Whether stdin is the pipe of a shell's `producer | screenhost`, which ends with its producer. Such a shell
/// keeps neither end of the pipe. A wrapper in between, such as `timeout`, has the reading end. A program
/// that has started us with a pipe that it may never use has the writing end.
bool is_in_pipeline() try {
    const fs::path pipe = fs::read_symlink("/proc/self/fd/0");
    for (pid_t process = ::getppid(); pipe.string().starts_with("pipe:") && process > 1;
         process = parent_of(process)) {
        if (const PipeEnd held = end_held_by(process, pipe); held != PipeEnd::Reading) {
            return held == PipeEnd::None;
        }
    }
    return false;
} catch (const std::exception&) {
    return false;
}

}  // namespace

std::string read_command_input(StdinUse use) {
    struct stat kind {};
    if (use == StdinUse::Never || ::fstat(STDIN_FILENO, &kind) != 0 ||
        (use == StdinUse::IfGiven && ::isatty(STDIN_FILENO) != 0)) {
        return {};
    }
    // A file is read without moving its position, so that a script's `while read …; done < list` still works.
    const off_t position = S_ISREG(kind.st_mode) ? ::lseek(STDIN_FILENO, 0, SEEK_CUR) : -1;
    bool to_the_end = use == StdinUse::Always;
    std::string input;
    for (std::array<char, 65'536> piece{}; input.size() <= max_input_bytes;) {
        if (!stdin_is_ready(input.empty() ? first_input_patience : more_input_patience)) {
            to_the_end = to_the_end || is_in_pipeline();
            if (to_the_end) {
                continue;
            }
            if (!input.empty()) {
                throw Error(
                    Code::InvalidArgument,
                    "Stdin has gone silent without ending, so the command was not run. Add --stdin to "
                    "wait for its end, or -n to send none.");
            }
            std::cerr << "screenhost: stdin is idle, so the command gets none; --stdin waits for it, and -n "
                         "skips it\n";
            return {};
        }
        const ssize_t count =
            position < 0 ? ::read(STDIN_FILENO, piece.data(), piece.size())
                         : ::pread(STDIN_FILENO, piece.data(), piece.size(), position + std::ssize(input));
        // nohup leaves a stdin that is open only for writing.
        if (count == 0 || (count < 0 && errno == EBADF)) {
            return input;
        }
        if (count < 0) {
            throw errno_error("Cannot read stdin");
        }
        input.append(piece.data(), static_cast<std::size_t>(count));
    }
    throw Error(
        Code::PayloadTooLarge,
        "Stdin has over 2 MiB, so the command was not run. Copy the data with 'screenhost cp', or add -n "
        "to send none.");
}

}  // namespace screenhost::cli
