#pragma once

#include <array>
#include <chrono>

#include "common/system/fd.hpp"
#include "guest/core/spool.hpp"
#include "guest/linux/helper/session.hpp"

namespace screenhost::guest {

/// One command's process group, with its time limit and its output. A process can have only one.
class Job {
public:
    using Clock = std::chrono::steady_clock;
    static constexpr Clock::time_point never = Clock::time_point::max();

    struct Stream {
        /// Closed once every writer has gone, which may be long after the command has ended.
        Fd pipe;
        Spool spool;
    };

    Job(std::string id, UserSession session, const wire::Command& command);

    const Stream& out() const { return streams_[0]; }
    const Stream& err() const { return streams_[1]; }
    /// Set when the command's own process has ended. Later output is read, and thrown away.
    const std::optional<wire::CommandEnd>& end() const { return end_; }
    /// Whether the kernel killed one of its processes for lack of memory. Known with its end.
    bool ran_out_of_memory() const { return ran_out_of_memory_; }
    /// Whether nothing is left to do: no process to wait for, to kill or to read from.
    bool idle() const { return end_ && !out().pipe && !err().pipe && next_alarm() == never; }

    /// Readable when check_exit() has something to find.
    int exit_descriptor() const { return child_signals_.get(); }
    Clock::time_point next_alarm() const { return std::min(timeout_at_, kill_at_); }

    /// For stream 0 or 1. Returns how many bytes there were.
    std::size_t collect(std::size_t stream);
    void check_exit();
    void check_alarms();
    void kill(wire::Signal signal);

private:
    void start(const UserSession& session, const wire::Command& command);
    void terminate();
    void signal_group(int signal) const;
    void finish(wire::CommandEnd end);

    std::string id_;
    std::array<Stream, 2> streams_;
    Fd child_signals_;
    pid_t leader_ = 0;
    Clock::time_point started_at_ = Clock::now();
    Clock::time_point timeout_at_ = never;
    Clock::time_point kill_at_ = never;
    /// Why it was told to end, if it was.
    std::optional<wire::Ending> verdict_;
    std::optional<wire::CommandEnd> end_;
    bool ran_out_of_memory_ = false;
};

}  // namespace screenhost::guest
