#include "cli/client/streams/command_input.hpp"

#include <filesystem>

#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/time.hpp"

namespace screenhost::cli {
namespace {

namespace fs = std::filesystem;

/// The most that the call which starts a command can carry.
constexpr std::size_t max_whole_input_bytes = 2 << 20;
/// How long to wait for the end of the input before the command starts.
constexpr Millis input_patience = 1s;

bool stdin_is_ready_by(std::chrono::steady_clock::time_point deadline) {
    const auto left = std::chrono::ceil<Millis>(deadline - std::chrono::steady_clock::now());
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    return left > 0ms && ::poll(&input, 1, static_cast<int>(left.count())) != 0;
}

enum class PipeEnd { None, Reading, Writing };

/// Returns which end of the pipe the process has open. Throws if this user may not inspect the process.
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

/// Whether stdin comes from a shell pipeline (`producer | screenhost`), and so is safe to read to its end. We
/// check our ancestors, skipping wrappers such as `timeout`, which hold the pipe's reading end. A shell holds
/// neither end. A program that gave us a pipe it may never write to holds the writing end.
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

CommandInput::CommandInput(StdinUse use) {
    struct stat kind{};
    if (use == StdinUse::Never || ::fstat(STDIN_FILENO, &kind) != 0 ||
        (use == StdinUse::IfGiven && ::isatty(STDIN_FILENO) != 0)) {
        return;
    }
    // A file is read without moving its position, so that a script's `while read …; done < list` still works.
    rest.emplace(STDIN_FILENO, S_ISREG(kind.st_mode) ? ::lseek(STDIN_FILENO, 0, SEEK_CUR) : -1);
    const auto deadline = std::chrono::steady_clock::now() + input_patience;
    while (beginning.size() <= max_whole_input_bytes && stdin_is_ready_by(deadline)) {
        const std::string piece = rest->read({}).value();
        if (piece.empty()) {
            rest.reset();
            return;
        }
        beginning += piece;
    }
    if (beginning.empty() && use == StdinUse::IfGiven && !S_ISREG(kind.st_mode) && !is_in_pipeline()) {
        print_notice("stdin is idle, so the command gets none; --stdin waits for it, and -n skips it");
        rest.reset();
    }
}

}  // namespace screenhost::cli
