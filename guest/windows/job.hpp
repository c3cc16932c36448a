#pragma once

#include <array>

#include "guest/core/reporter.hpp"
#include "guest/windows/feed.hpp"
#include "guest/windows/user.hpp"

namespace screenhost::guest {

/// Runs one command's processes in a job object, enforces the command's time limit and keeps its output.
class Job {
public:
    using Clock = Reporter::Clock;

    explicit Job(wire::Command command, const std::optional<wire::PrepareInput>& interaction = {});

    // These two are unset once the command has ended.
    std::optional<Feed> input;
    /// For a command on a terminal, this takes each new size as an encoded wire::TerminalSize.
    std::optional<Feed> sizes;

    const Spool& out() const { return streams_[0].spool; }
    const Spool& err() const { return streams_[1].spool; }
    /// How the command ended. Set once its main process exits; any later output is read and discarded.
    const std::optional<wire::CommandEnd>& end() const { return end_; }
    Clock::time_point next_alarm() const { return timeout_at_; }

    /// Returns the handles to wait on. Call advance() when one is signalled. The list is empty once nothing
    /// is left to wait for.
    std::vector<HANDLE> events(bool with_output = true) const;
    /// Unless `with_output`, output is left in its pipes while the command runs.
    void advance(bool with_output = true);
    void kill(wire::Ending verdict);

private:
    struct Stream {
        Spool spool;
        std::vector<char> piece = std::vector<char>(64 << 10);
        std::optional<Pipe> pipe;
        bool is_connected = false;
    };

    void start(wire::Command& command, const std::optional<wire::PrepareInput>& interaction);
    /// Returns the number of bytes read, or nothing if no read has finished.
    std::optional<std::size_t> collect(Stream& stream);
    void finish(wire::CommandEnd end);

    std::array<Stream, 2> streams_;
    Process launcher_;
    const Clock::time_point started_at_ = Clock::now();
    Clock::time_point timeout_at_ = Reporter::never;
    /// Why this Job killed the command (a timeout or a kill request), if it did.
    std::optional<wire::Ending> verdict_;
    std::optional<wire::CommandEnd> end_;
};

}  // namespace screenhost::guest
