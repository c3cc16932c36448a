#include "common/system/process.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/system/fd.hpp"
#include "common/text.hpp"

namespace screenhost {
namespace {

using Streams = std::array<Fd, 3>;

pid_t spawn_with(const std::vector<std::string>& argv, const Streams& streams) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; target < 3; ++target) {
        posix_spawn_file_actions_adddup2(&actions, streams.at(target).get(), target);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);

    // The server blocks some signals and ignores SIGPIPE. Restore the defaults for the child.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    std::vector<char*> arguments(argv.size() + 1);
    std::ranges::transform(argv, arguments.begin(),
                           [](const auto& word) { return const_cast<char*>(word.c_str()); });
    pid_t pid = 0;
    const int failure =
        posix_spawnp(&pid, argv.at(0).c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (failure != 0) {
        errno = failure;
        throw errno_error("Cannot run '" + argv[0] + "'");
    }
    return pid;
}

std::string read_from_start(const Fd& file) {
    ::lseek(file.get(), 0, SEEK_SET);
    return read_all(file);
}

}  // namespace

// The child's stdin, stdout and stderr are memfds rather than pipes, so neither process can block the other.
ProcessResult run_process(const std::vector<std::string>& argv, std::string_view input,
                          const std::stop_token& stop) {
    Streams streams;
    for (Fd& stream : streams) {
        stream = Fd(memfd_create("stream", MFD_CLOEXEC));
    }
    write_all(streams[0], input);
    ::lseek(streams[0].get(), 0, SEEK_SET);
    const pid_t pid = spawn_with(argv, streams);
    {
        // WNOWAIT leaves the child unreaped while the callback exists, so kill() cannot hit a reused pid.
        const std::stop_callback kill(stop, [pid] { ::kill(pid, SIGKILL); });
        siginfo_t ended{};
        TEMP_FAILURE_RETRY(::waitid(P_PID, pid, &ended, WEXITED | WNOWAIT));
    }
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0) {
        throw errno_error("Cannot wait for '" + argv[0] + "'");
    }
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return {code, read_from_start(streams[1]), read_from_start(streams[2])};
}

std::string run_checked(const std::vector<std::string>& argv, std::string_view input,
                        const std::stop_token& stop) {
    ProcessResult result = run_process(argv, input, stop);
    if (result.status != 0) {
        result.err.erase(result.err.find_last_not_of('\n') + 1);
        throw Error(Code::Internal, fmt::format("'{}' failed with status {}: {}", argv[0], result.status,
                                                clip(result.err, 600)));
    }
    return std::move(result.out);
}

}  // namespace screenhost
