#pragma once

#include <chrono>

#include "guest/core/spool.hpp"

namespace screenhost::guest {

/// Decides when to send one command's output and exit status (CommandNews) to the host, and how long the
/// guest remembers the command.
class Reporter {
public:
    using Clock = std::chrono::steady_clock;
    static constexpr Clock::time_point never = Clock::time_point::max();

    explicit Reporter(std::string id) : id_(std::move(id)) {}

    /// See wire::PrepareInput.
    void make_interactive() { interactive_ = true; }
    /// Whether the caller should leave an interactive command's output unread until the host has caught up.
    bool is_ahead_of_host(const Spool& out, const Spool& err) const;

    /// Records the output offsets from which the host wants to read. Pass nullopt when the host has gone.
    void want(const std::optional<wire::FollowCommand>& position) { wanted_ = host_position_ = position; }
    /// See wire::AwaitCommandStop.
    void await_stop() { awaits_stop_ = true; }
    /// Returns the CommandNews to send now, or nothing if none is due.
    std::optional<wire::CommandNews> news(const Spool& out, const Spool& err,
                                          const std::optional<wire::CommandEnd>& end);

    void forget();
    bool is_forgotten() const { return forgotten_; }
    /// Returns whether the command ended over a day ago and the host still has not sent ForgetCommand.
    bool has_lapsed() const { return Clock::now() >= lapses_at_; }
    /// Returns how long the caller may sleep before calling news() again. The sleep never goes past `alarm`,
    /// which is the command's own next deadline, such as its timeout.
    std::chrono::milliseconds patience(Clock::time_point alarm) const;

private:
    std::string id_;
    /// The host's pending request for output. Starts at offset zero, so the first report needs no request.
    std::optional<wire::FollowCommand> wanted_ = wire::FollowCommand{};
    /// How far the host had read when it last asked. Unset while no host follows the command.
    std::optional<wire::FollowCommand> host_position_ = wanted_;
    /// Where the last CommandNews ended.
    wire::FollowCommand reported_;
    bool awaits_stop_ = false;
    bool interactive_ = false;
    bool forgotten_ = false;
    Clock::time_point report_at_ = never;
    Clock::time_point lapses_at_ = never;
};

}  // namespace screenhost::guest
