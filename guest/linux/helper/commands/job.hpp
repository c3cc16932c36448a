#pragma once

#include <array>
#include <chrono>

#include "common/system/fd.hpp"
#include "guest/core/spool.hpp"
#include "guest/linux/helper/commands/open_input.hpp"

namespace screenhost::guest {

/// Runs one command's process group, enforces its time limit and keeps its output. A process can have only
/// one Job.
class Job {
public:
    using Clock = std::chrono::steady_clock;
    static constexpr Clock::time_point never = Clock::time_point::max();

    struct Stream {
        /// The pipe is closed once every writer has gone, which may be long after the command has ended.
        Fd pipe;
        Spool spool;
    };

    /// `interaction` is set for an interactive command, whose `input` is already listening.
    Job(std::string id, UserSession session, const wire::Command& command,
        const std::optional<wire::PrepareInput>& interaction, OpenInput input);

    bool is_interactive() const { return is_interactive_; }
    OpenInput& input() { return input_; }

    const Stream& out() const { return streams_[0]; }
    const Stream& err() const { return streams_[1]; }
    /// How the command ended. Set once its main process exits; any later output is read and discarded.
    const std::optional<wire::CommandEnd>& end() const { return end_; }
    /// Returns whether the kernel killed one of the command's processes for lack of memory. The answer is
    /// valid once end() is set.
    bool ran_out_of_memory() const { return ran_out_of_memory_; }
    /// Returns true when no process is left to wait for, to kill or to read from.
    bool idle() const { return end_ && !out().pipe && !err().pipe && next_alarm() == never; }

    /// Returns a descriptor that becomes readable when a child process exits. Call check_exit() then.
    int exit_descriptor() const { return child_signals_.get(); }
    Clock::time_point next_alarm() const { return std::min(timeout_at_, kill_at_); }

    /// Reads from stdout (0) or stderr (1), and returns the number of bytes read.
    std::size_t collect(std::size_t stream);
    void check_exit();
    void check_alarms();
    void kill(wire::Signal signal);

private:
    void start(const UserSession& session, const wire::Command& command,
               const std::optional<wire::TerminalSize>& terminal);
    /// Returns the command's stdin, stdout and stderr.
    std::array<Fd, 3> open_pipes(const User& user, const std::string& given_input);
    void open_terminal(const User& user, wire::TerminalSize size);
    void collect_last_output(std::size_t stream);
    void terminate();
    void signal_group(int signal) const;
    void finish(wire::CommandEnd end);

    std::string id_;
    bool is_interactive_;
    OpenInput input_;
    /// The command's side of its terminal. Keeping it open stops a hang-up while the command still runs.
    Fd terminal_;
    std::array<Stream, 2> streams_;
    Fd child_signals_;
    pid_t leader_ = 0;
    Clock::time_point started_at_ = Clock::now();
    Clock::time_point timeout_at_ = never;
    Clock::time_point kill_at_ = never;
    /// Why this Job signalled the command to end (a timeout or a kill request), if it did.
    std::optional<wire::Ending> verdict_;
    std::optional<wire::CommandEnd> end_;
    bool ran_out_of_memory_ = false;
};

}  // namespace screenhost::guest
