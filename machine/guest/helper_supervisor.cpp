#include "machine/guest/helper_supervisor.hpp"

#include <spdlog/spdlog.h>

#include "common/chores.hpp"
#include "guest/wire/helper.hpp"
#include "machine/guest/helper_installer.hpp"

namespace screenhost::machine {
namespace {

constexpr auto supervisor_interval = 5s;
constexpr auto first_retry_pause = 500ms;
/// This limit can be short: a helper that misses it is merely started, which does nothing if it is running.
constexpr auto helper_answer_limit = 2s;
constexpr auto agent_answer_limit = 5s;
/// A restart ends the transfers under way, so a helper that is merely busy must not count as hung.
constexpr auto helper_hung_after = 30s;
constexpr auto helper_install_limit = 2min;
constexpr std::size_t most_uncollected = 4096;

}  // namespace

HelperSupervisor::HelperSupervisor(qmp::Agent& agent, Link& link, Os os)
    : agent_(agent),
      link_(link),
      os_(os),
      thread_(
          keep_running("look after a guest's helper", [this](const std::stop_token& stop) { run(stop); })) {}

std::string HelperSupervisor::problem() const {
    const std::lock_guard lock(mutex_);
    return problem_;
}

void HelperSupervisor::hurry() {
    const std::lock_guard lock(mutex_);
    hurry_ = true;
    hurried_.notify_all();
}

void HelperSupervisor::collect_later(std::int64_t pid) {
    const std::lock_guard lock(mutex_);
    if (uncollected_.size() < most_uncollected) {
        uncollected_.push_back(pid);
    }
}

void HelperSupervisor::run(const std::stop_token& stop) {
    // The pause doubles while rounds fail, so that a guest that cannot take the helper is not kept busy.
    Millis retry = first_retry_pause;
    while (!stop.stop_requested()) {
        std::string problem;
        try {
            check_helper(Budget(helper_install_limit, stop));
        } catch (const std::exception& error) {
            problem = error.what();
        }
        std::unique_lock lock(mutex_);
        if (problem != problem_ && !problem.empty() && !stop.stop_requested()) {
            spdlog::debug("{}", problem);
        }
        problem_ = problem;
        const Condition if_failed = helper_answers_ ? Condition::Degraded : Condition::Down;
        condition_ = problem.empty() ? Condition::Ok : if_failed;
        const Millis pause = problem.empty() ? supervisor_interval : retry;
        retry = problem.empty() ? first_retry_pause : std::min<Millis>(2 * retry, supervisor_interval);
        if (Budget(pause, stop).wait(hurried_, lock, [this] { return hurry_; })) {
            hurry_ = false;
            retry = first_retry_pause;
        }
    }
}

void HelperSupervisor::check_helper(const Budget& budget) {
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

std::optional<std::string> HelperSupervisor::running_version(const Budget& budget) {
    std::optional<std::string> version;
    // If the session ends during the request, a new session follows at once, so the request is repeated.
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

void HelperSupervisor::collect_processes(const Budget& budget) {
    std::unique_lock lock(mutex_);
    const std::deque<std::int64_t> pids = std::exchange(uncollected_, {});
    lock.unlock();
    for (const std::int64_t pid : pids) {
        try {
            if (!agent_.collect(pid, budget.at_most(agent_answer_limit))) {
                collect_later(pid);
            }
        } catch (const Error&) {
            return;  // An agent that has restarted knows none of these processes.
        }
    }
}

}  // namespace screenhost::machine
