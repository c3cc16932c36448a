#include "machine/guest/helper_keeper.hpp"

#include <spdlog/spdlog.h>

#include "common/chores.hpp"
#include "guest/wire/helper.hpp"
#include "machine/guest/helper_installer.hpp"

namespace screenhost::machine {
namespace {

constexpr auto keeper_round = 5s;
constexpr auto keeper_retry = 500ms;
/// A helper that misses this is only started if it does not run, which harms nothing.
constexpr auto helper_answer_limit = 2s;
constexpr auto agent_answer_limit = 5s;
/// A restart ends the transfers under way, so a guest that is merely busy must not get one.
constexpr auto helper_hung_after = 30s;
constexpr auto helper_install_limit = 2min;
constexpr std::size_t most_uncollected = 4096;

}  // namespace

HelperKeeper::HelperKeeper(qmp::Agent& agent, Link& link, Os os)
    : agent_(agent),
      link_(link),
      os_(os),
      thread_(
          keep_running("look after a guest's helper", [this](const std::stop_token& stop) { run(stop); })) {}

Condition HelperKeeper::condition() const {
    const std::lock_guard lock(mutex_);
    return condition_;
}

std::string HelperKeeper::problem() const {
    const std::lock_guard lock(mutex_);
    return problem_;
}

void HelperKeeper::hurry() {
    const std::lock_guard lock(mutex_);
    hurry_ = true;
    hurried_.notify_all();
}

void HelperKeeper::collect_later(std::int64_t pid) {
    const std::lock_guard lock(mutex_);
    if (uncollected_.size() < most_uncollected) {
        uncollected_.push_back(pid);
    }
}

void HelperKeeper::run(const std::stop_token& stop) {
    // Doubles while rounds fail, so that a guest that cannot take the helper is not kept busy.
    Millis retry = keeper_retry;
    while (!stop.stop_requested()) {
        std::string problem;
        try {
            tend(Budget(helper_install_limit, stop));
        } catch (const std::exception& error) {
            problem = error.what();
        }
        std::unique_lock lock(mutex_);
        if (problem != problem_ && !problem.empty() && !stop.stop_requested()) {
            spdlog::debug("{}", problem);
        }
        problem_ = problem;
        condition_ = problem.empty()   ? Condition::Ok
                     : helper_answers_ ? Condition::Degraded
                                       : Condition::Down;
        const Millis pause = problem.empty() ? keeper_round : retry;
        retry = problem.empty() ? keeper_retry : std::min<Millis>(2 * retry, keeper_round);
        if (Budget(pause, stop).wait(hurried_, lock, [this] { return hurry_; })) {
            hurry_ = false;
            retry = keeper_retry;
        }
    }
}

void HelperKeeper::tend(const Budget& budget) {
    const std::optional<std::string> version = running_version(budget.at_most(helper_answer_limit));
    const auto silent_since = std::exchange(silent_since_, std::nullopt);
    agent_.check(budget.at_most(agent_answer_limit));
    if (version == helper_version(os_)) {
        collect_processes(budget);
        return;
    }
    const bool hung = !version && silent_since && Budget::Steady::now() - *silent_since > helper_hung_after;
    if (hung) {
        spdlog::warn("A guest's helper has stopped answering; restarting it");
    }
    install_helper(agent_, os_, hung || version ? IfRunning::Restart : IfRunning::Leave, budget);
    const auto started = Budget::Steady::now();
    if (running_version(budget.at_most(agent_answer_limit)) != helper_version(os_)) {
        silent_since_ = hung ? started : silent_since.value_or(started);
        throw unavailable("The helper was started in the guest, but does not answer. Restart the screen.");
    }
}

std::optional<std::string> HelperKeeper::running_version(const Budget& budget) {
    std::optional<std::string> version;
    // A session that ends under the question is followed by another at once.
    while (!version && !budget.spent()) {
        try {
            version = link_.call(wire::DescribeHelper{}, budget).version;
        } catch (const Error&) {
            budget.pause(100ms);
        }
    }
    helper_answers_ = version.has_value();
    return version;
}

void HelperKeeper::collect_processes(const Budget& budget) {
    std::unique_lock lock(mutex_);
    const std::deque<std::int64_t> pids = std::exchange(uncollected_, {});
    lock.unlock();
    for (const std::int64_t pid : pids) {
        try {
            if (!agent_.collect(pid, budget.at_most(agent_answer_limit))) {
                collect_later(pid);
            }
        } catch (const Error&) {
            return;  // An agent that has restarted knows none of them.
        }
    }
}

}  // namespace screenhost::machine
