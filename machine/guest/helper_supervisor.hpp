#pragma once

#include <atomic>

#include "machine/guest/link.hpp"
#include "machine/machine.hpp"
#include "qmp/agent.hpp"

namespace screenhost::machine {

/// Returns the version of the guest helper: a hash of its programs, which are embedded in this server.
const std::string& helper_version(Os os);

std::string_view windows_helper();
std::string windows_helper_path();

/// Checks the guest's helper and qemu-ga every few seconds. It installs and updates the helper, and starts
/// the helper again after a reboot or a hang.
class HelperSupervisor {
public:
    HelperSupervisor(qmp::Agent& agent, Link& link, Os os);

    /// Degraded means that the guest's helper answered the last check, but qemu-ga or an update failed.
    Condition condition() const { return condition_; }

    /// Returns the error message of the last check, or an empty string if it succeeded.
    std::string problem() const {
        const std::lock_guard lock(mutex_);
        return problem_;
    }

    /// Runs the next check now, without waiting for the interval.
    void hurry() {
        const std::lock_guard lock(mutex_);
        hurry_ = true;
        hurried_.notify_all();
    }

    /// Has a later check clear qemu-ga's record of a process, so that the caller need not wait for its exit.
    void collect_later(std::int64_t pid);

private:
    void run(const std::stop_token& stop);
    void check_helper(const Budget& budget);
    std::optional<std::string> running_version(const Budget& budget);
    void collect_processes(const Budget& budget);

    qmp::Agent& agent_;
    Link& link_;
    const Os os_;

    mutable std::mutex mutex_;
    std::condition_variable_any hurried_;
    bool hurry_ = false;
    std::atomic<Condition> condition_ = Condition::Unknown;
    std::string problem_;
    std::deque<std::int64_t> uncollected_;

    // Only `thread_` uses the members below.
    bool helper_answers_ = false;
    /// When the guest's helper was started, if it has not answered since then although qemu-ga has.
    std::optional<Budget::Steady::time_point> silent_since_;
    std::jthread thread_;
};

}  // namespace screenhost::machine
