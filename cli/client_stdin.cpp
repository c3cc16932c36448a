#include "cli/client_stdin.hpp"

#include <array>
#include <filesystem>
#include <iostream>

#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/time.hpp"

namespace screenhost::cli {
namespace {

constexpr std::size_t max_input_bytes = 2 << 20;
// How long an inherited pipe may be silent: at first, and once it has brought something.
constexpr Millis first_input_patience = 1s;
constexpr Millis more_input_patience = 10s;

bool stdin_is_ready(Millis patience) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    return ::poll(&input, 1, static_cast<int>(patience.count())) != 0;
}

/// Whether stdin is the pipe of a shell's `producer | screenhost`, which ends only with its producer in any
/// case. A shell keeps no end of such a pipe, whereas a parent that passes its own stdin on, or feeds ours,
/// does.
bool is_in_pipeline() {
    namespace fs = std::filesystem;
    std::error_code unreadable;
    const fs::path own = fs::read_symlink("/proc/self/fd/0", unreadable);
    if (!own.string().starts_with("pipe:") || ::getppid() <= 1) {
        return false;
    }
    for (fs::directory_iterator entry(fmt::format("/proc/{}/fd", ::getppid()), unreadable);
         !unreadable && entry != fs::directory_iterator(); entry.increment(unreadable)) {
        if (fs::read_symlink(entry->path(), unreadable) == own) {
            return false;
        }
    }
    return !unreadable;
}

}  // namespace

std::string read_command_input(StdinUse use) {
    struct stat kind {};
    if (use == StdinUse::Never || ::fstat(STDIN_FILENO, &kind) != 0 ||
        (use == StdinUse::IfGiven && ::isatty(STDIN_FILENO) != 0)) {
        return {};
    }
    // A file keeps its position, for a script's `while read …; done < list`.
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
