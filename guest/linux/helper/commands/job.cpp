#include "guest/linux/helper/commands/job.hpp"

#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "guest/linux/helper/commands/cgroup.hpp"
#include "guest/linux/helper/commands/spawn.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

constexpr std::chrono::seconds kill_grace{10};

/// Returns the command's stdin as an in-memory file. The input thus never reaches a disk, and nothing blocks
/// if the command never reads it.
Fd input_file(const std::string& input) {
    if (input.empty()) {
        return Fd(checked(::open("/dev/null", O_RDONLY | O_CLOEXEC), "Cannot open /dev/null"));
    }
    Fd file(::memfd_create("stdin", MFD_CLOEXEC));
    if (!file || !write_fully(file, input) || ::lseek(file.get(), 0, SEEK_SET) != 0) {
        throw system_refusal("Cannot hold the command's input");
    }
    return file;
}

/// Gives the stream the reading end of a new pipe, and returns the writing end.
Fd open_pipe(Job::Stream& stream, const User& user) {
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC), "Cannot create a pipe");
    stream.pipe = Fd(ends[0]);
    Fd writer(ends[1]);
    checked(::fcntl(ends[0], F_SETFL, O_NONBLOCK), "Cannot set up a pipe");
    // The user must own the pipe, or `echo > /dev/stderr` would be refused.
    checked(::fchown(ends[1], user.uid, user.gid), "Cannot set up a pipe");
    return writer;
}

std::string signal_name(int signal) {
    const char* name = sigabbrev_np(signal);
    return name != nullptr ? name : std::to_string(signal);
}

}  // namespace

Job::Job(std::string id, UserSession session, const wire::Command& command) : id_(std::move(id)) {
    session.env.insert(session.env.end(), command.env.begin(), command.env.end());
    try {
        start(session, command);
    } catch (const wire::Refusal& refusal) {
        streams_[1].spool.append(std::string(refusal.what()) + "\n");
        finish({.ending = wire::Ending::Exited, .exit_code = 126});
    }
}

void Job::start(const UserSession& session, const wire::Command& command) {
    sigset_t children{};
    ::sigaddset(&children, SIGCHLD);
    ::sigprocmask(SIG_BLOCK, &children, nullptr);
    child_signals_ =
        Fd(checked(::signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK), "Cannot watch a process"));

    const Fd input = input_file(command.input);
    const Fd out = open_pipe(streams_[0], session.user);
    const Fd err = open_pipe(streams_[1], session.user);
    // Bash's own options end at `--`, so a script may begin with a dash.
    leader_ = spawn(session, {.argv = command.argv.empty()
                                          ? std::vector<std::string>{"/bin/bash", "-lc", "--", command.script}
                                          : command.argv,
                              .cwd = absolute_path(session.user, command.cwd),
                              .descriptors = {input.get(), out.get(), err.get()},
                              .oom_score = oom_score::command});
    if (command.timeout_s != 0) {
        timeout_at_ = started_at_ + std::chrono::seconds(command.timeout_s);
    }
}

std::size_t Job::collect(std::size_t stream) {
    static std::array<char, 64 << 10> piece;
    Stream& source = streams_.at(stream);
    const ssize_t count = ::read(source.pipe.get(), piece.data(), piece.size());
    if (count == 0) {
        source.pipe = Fd();
    }
    const auto size = static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    if (!end_) {
        source.spool.append({piece.data(), size});
    }
    return size;
}

void Job::check_exit() {
    signalfd_siginfo ignored{};
    int status = 0;
    if (::read(child_signals_.get(), &ignored, sizeof ignored) < 0 ||
        ::waitpid(leader_, &status, WNOHANG) <= 0) {
        return;
    }
    // The command has exited, so all its output is already in the pipes. Read only what is there now, since a
    // child process may keep writing forever.
    for (std::size_t stream = 0; stream < streams_.size(); ++stream) {
        int waiting = 0;
        if (streams_.at(stream).pipe && ::ioctl(streams_.at(stream).pipe.get(), FIONREAD, &waiting) == 0) {
            for (int got = 1; waiting > 0 && got > 0; waiting -= got) {
                got = static_cast<int>(collect(stream));
            }
        }
    }
    if (const int kills = count_oom_kills(id_); kills > 0) {
        ran_out_of_memory_ = true;
        streams_[1].spool.append("The guest ran out of memory, and killed " + std::to_string(kills) +
                                 " of this command's processes.\n");
    }
    if (WIFSIGNALED(status)) {
        finish({.ending = verdict_.value_or(wire::Ending::Killed), .signal = signal_name(WTERMSIG(status))});
    } else {
        finish({.ending = verdict_.value_or(wire::Ending::Exited), .exit_code = WEXITSTATUS(status)});
    }
}

void Job::finish(wire::CommandEnd end) {
    end.duration_ms = std::chrono::round<std::chrono::milliseconds>(Clock::now() - started_at_).count();
    end_ = std::move(end);
    timeout_at_ = never;
    // Cancel a pending SIGKILL only if the process group is empty. Processes that survived SIGTERM get it.
    if (kill_at_ != never && ::kill(-leader_, 0) != 0) {
        kill_at_ = never;
    }
}

void Job::check_alarms() {
    const Clock::time_point now = Clock::now();
    if (now >= timeout_at_) {
        timeout_at_ = never;
        verdict_ = verdict_.value_or(wire::Ending::TimedOut);
        terminate();
    }
    if (now >= kill_at_) {
        kill_at_ = never;
        signal_group(SIGKILL);
    }
}

void Job::kill(wire::Signal signal) {
    if (end_) {
        return;
    }
    if (signal == wire::Signal::Int) {
        // Leave `verdict_` unset: a program may survive SIGINT, and must then not be reported as killed.
        signal_group(SIGINT);
        return;
    }
    verdict_ = verdict_.value_or(wire::Ending::Killed);
    if (signal == wire::Signal::Kill) {
        signal_group(SIGKILL);
    } else {
        terminate();
    }
}

void Job::terminate() {
    signal_group(SIGTERM);
    kill_at_ = std::min(kill_at_, Clock::now() + kill_grace);
}

void Job::signal_group(int signal) const {
    ::kill(-leader_, signal);
    // A stopped process would not act on the signal until it is continued.
    ::kill(-leader_, SIGCONT);
}

}  // namespace screenhost::guest
