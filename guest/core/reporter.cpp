#include "guest/core/reporter.hpp"

#include <algorithm>

namespace screenhost::guest {
namespace {

using namespace std::chrono_literals;

/// How long new output is held back, so that more output or the command's end can go in the same message.
/// This also limits the load that a flood of output puts on the host.
constexpr auto news_delay = 15ms;
constexpr auto keep_unread_for = 24h;

}  // namespace

std::optional<wire::CommandNews> Reporter::news(const Spool& out, const Spool& err,
                                                const std::optional<wire::CommandEnd>& end) {
    const auto now = Clock::now();
    if (end && !forgotten_) {
        lapses_at_ = std::min(lapses_at_, now + keep_unread_for);
    }
    if (awaits_stop_ && !wanted_ && end && end->ending != wire::Ending::Exited) {
        wanted_ = reported_;
    }
    if (!wanted_ || (!end && out.total() <= wanted_->out_from && err.total() <= wanted_->err_from)) {
        report_at_ = never;
        return std::nullopt;
    }
    report_at_ = std::min(report_at_, now + news_delay);
    if (!end && !interactive_ && now < report_at_) {
        return std::nullopt;
    }
    wire::CommandNews news{id_, out.read(wanted_->out_from, wire::max_news_output),
                           err.read(wanted_->err_from, wire::max_news_output)};
    reported_ = {id_, news.out.offset + news.out.bytes.size(), news.err.offset + news.err.bytes.size()};
    if (reported_.out_from == out.total() && reported_.err_from == err.total()) {
        news.end = end;
    }
    wanted_.reset();
    awaits_stop_ = false;
    report_at_ = never;
    return news;
}

bool Reporter::is_ahead_of_host(const Spool& out, const Spool& err) const {
    // Half of what is kept leaves room for the output that is still unread when the command ends.
    constexpr std::uint64_t most_ahead = wire::kept_output / 2;
    return interactive_ && host_position_ &&
           (out.total() > host_position_->out_from + most_ahead ||
            err.total() > host_position_->err_from + most_ahead);
}

void Reporter::forget() {
    forgotten_ = true;
    want(std::nullopt);
    lapses_at_ = never;
}

std::chrono::milliseconds Reporter::patience(Clock::time_point alarm) const {
    const auto now = Clock::now();
    const auto until = std::max(now, std::min({alarm, report_at_, lapses_at_, now + 1h}));
    return std::chrono::ceil<std::chrono::milliseconds>(until - now);
}

}  // namespace screenhost::guest
