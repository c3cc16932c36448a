#pragma once

#include <chrono>

#include "guest/core/spool.hpp"

namespace screenhost::guest {

/// Decides when the host gets news of one command, and how long the guest remembers the command.
class Reporter {
public:
    using Clock = std::chrono::steady_clock;
    static constexpr Clock::time_point never = Clock::time_point::max();

    explicit Reporter(std::string id) : id_(std::move(id)) {}

    /// Records from where the host wants output. An empty position means that the host has gone.
    void want(std::optional<wire::FollowCommand> position) { wanted_ = std::move(position); }
    /// Returns the news that is due now, if there is any.
    std::optional<wire::CommandNews> news(const Spool& out, const Spool& err,
                                          const std::optional<wire::CommandEnd>& end);

    void forget();
    bool is_forgotten() const { return forgotten_; }
    /// Returns whether the command ended a day ago, and no host has told the guest to forget it.
    bool has_lapsed() const { return Clock::now() >= lapses_at_; }
    /// Returns how long the caller may sleep before it calls news() again. The sleep ends by `alarm`, the
    /// command's own next deadline.
    std::chrono::milliseconds patience(Clock::time_point alarm) const;

private:
    std::string id_;
    /// The claim of a command counts as the host's first request for news.
    std::optional<wire::FollowCommand> wanted_ = wire::FollowCommand{};
    bool forgotten_ = false;
    Clock::time_point report_at_ = never;
    Clock::time_point lapses_at_ = never;
};

}  // namespace screenhost::guest
