#include "guest/linux/helper/commands/job.hpp"

#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <termios.h>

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

enum class OwnEnd { Reading, Writing };

/// Makes a pipe. Puts the wrapper's end, which never blocks, in `own`, and returns the command's end.
Fd open_pipe(Fd& own, OwnEnd end, const User& user) {
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC), "Cannot create a pipe");
    own = Fd(ends[end == OwnEnd::Reading ? 0 : 1]);
    Fd commands(ends[end == OwnEnd::Reading ? 1 : 0]);
    checked(::fcntl(own.get(), F_SETFL, O_NONBLOCK), "Cannot set up a pipe");
    // The user must own the pipe, or `echo > /dev/stderr` would be refused.
    checked(::fchown(commands.get(), user.uid, user.gid), "Cannot set up a pipe");
    return commands;
}

std::vector<std::string> argv_of(const wire::Command& command, const User& user) {
    if (!command.argv.empty()) {
        return command.argv;
    }
    if (command.script.empty()) {
        return {user.shell.empty() ? "/bin/bash" : user.shell, "-l"};
    }
    // Bash's own options end at `--`, so a script may begin with a dash.
    return {"/bin/bash", "-lc", "--", command.script};
}

std::string signal_name(int signal) {
    const char* name = sigabbrev_np(signal);
    return name != nullptr ? name : std::to_string(signal);
}

}  // namespace

Job::Job(std::string id, UserSession session, const wire::Command& command,
         const std::optional<wire::PrepareInput>& interaction, OpenInput input)
    : id_(std::move(id)), is_interactive_(interaction), input_(std::move(input)) {
    const std::optional<wire::TerminalSize> terminal = interaction ? interaction->terminal : std::nullopt;
    if (terminal) {
        session.env.push_back({"TERM", "xterm-256color"});
    }
    session.env.insert(session.env.end(), command.env.begin(), command.env.end());
    try {
        start(session, command, terminal);
    } catch (const wire::Refusal& refusal) {
        streams_[terminal ? 0 : 1].spool.append(std::string(refusal.what()) + "\n");
        finish({.ending = wire::Ending::Exited, .exit_code = 126});
    }
}

void Job::start(const UserSession& session, const wire::Command& command,
                const std::optional<wire::TerminalSize>& terminal) {
    sigset_t children{};
    ::sigaddset(&children, SIGCHLD);
    ::sigprocmask(SIG_BLOCK, &children, nullptr);
    child_signals_ =
        Fd(checked(::signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK), "Cannot watch a process"));

    std::array<Fd, 3> pipes;
    if (terminal) {
        open_terminal(session.user, *terminal);
    } else {
        pipes = open_pipes(session.user, command.input);
    }
    leader_ =
        spawn(session, {.argv = argv_of(command, session.user),
                        .cwd = absolute_path(session.user, command.cwd),
                        .descriptors = terminal ? std::vector(3, terminal_.get())
                                                : std::vector{pipes[0].get(), pipes[1].get(), pipes[2].get()},
                        .oom_score = oom_score::command,
                        .on_terminal = terminal.has_value()});
    if (command.timeout_s != 0) {
        timeout_at_ = started_at_ + std::chrono::seconds(command.timeout_s);
    }
}

std::array<Fd, 3> Job::open_pipes(const User& user, const std::string& given_input) {
    Fd writer;
    std::array<Fd, 3> pipes{
        is_interactive_ ? open_pipe(writer, OwnEnd::Writing, user) : input_file(given_input),
        open_pipe(streams_[0].pipe, OwnEnd::Reading, user),
        open_pipe(streams_[1].pipe, OwnEnd::Reading, user)};
    input_.hold(std::move(writer));
    return pipes;
}

void Job::open_terminal(const User& user, wire::TerminalSize size) {
    constexpr const char* failure = "Cannot open a terminal";
    Fd master(checked(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK), failure));
    checked(::unlockpt(master.get()), failure);
    terminal_ = Fd(checked(::ioctl(master.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC), failure));
    checked(::fchown(terminal_.get(), user.uid, static_cast<gid_t>(-1)), failure);
    const winsize window{size.rows, size.columns};
    checked(::ioctl(master.get(), TIOCSWINSZ, &window), failure);
    // Without IUTF8, Backspace would erase one byte of a character.
    termios modes{};
    checked(::tcgetattr(terminal_.get(), &modes), failure);
    modes.c_iflag |= IUTF8;
    checked(::tcsetattr(terminal_.get(), TCSANOW, &modes), failure);
    input_.hold(Fd(checked(::fcntl(master.get(), F_DUPFD_CLOEXEC, 0), failure)));
    streams_[0].pipe = std::move(master);
}

// The command has exited, so all its output is already in the pipe. Read only what is there now, since a
// child process may keep writing forever.
void Job::collect_last_output(std::size_t stream) {
    // A terminal reports only the first 4 KiB that it holds, so read as much as it can hold.
    int waiting = terminal_ ? 128 << 10 : 0;
    const Fd& pipe = streams_.at(stream).pipe;
    if (pipe && (terminal_ || ::ioctl(pipe.get(), FIONREAD, &waiting) == 0)) {
        for (int got = 1; waiting > 0 && got > 0; waiting -= got) {
            got = static_cast<int>(collect(stream));
        }
    }
}

std::size_t Job::collect(std::size_t stream) {
    static std::array<char, 64 << 10> piece;
    Stream& source = streams_.at(stream);
    const ssize_t count = ::read(source.pipe.get(), piece.data(), piece.size());
    // A terminal gives EIO where a pipe gives its end.
    if (count == 0 || (count < 0 && errno == EIO)) {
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
    collect_last_output(0);
    collect_last_output(1);
    if (const int kills = count_oom_kills(id_); kills > 0) {
        ran_out_of_memory_ = true;
        streams_[terminal_ ? 0 : 1].spool.append("The guest ran out of memory, and killed " +
                                                 std::to_string(kills) + " of this command's processes.\n");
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
    input_.close();
    terminal_ = Fd();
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
        // On a terminal, the signal goes to the program in the foreground, as Ctrl+C's does.
        if (!terminal_ || ::ioctl(out().pipe.get(), TIOCSIG, SIGINT) != 0) {
            signal_group(SIGINT);
        }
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
    // An interactive shell ignores SIGTERM. It passes SIGHUP on to its jobs.
    if (terminal_) {
        signal_group(SIGHUP);
    }
    signal_group(SIGTERM);
    kill_at_ = std::min(kill_at_, Clock::now() + kill_grace);
}

void Job::signal_group(int signal) const {
    ::kill(-leader_, signal);
    // A stopped process would not act on the signal until it is continued.
    ::kill(-leader_, SIGCONT);
}

}  // namespace screenhost::guest
