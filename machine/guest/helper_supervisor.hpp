#pragma once

#include <atomic>

#include "machine/guest/link.hpp"
#include "machine/machine.hpp"
#include "qmp/agent.hpp"

namespace screenhost::machine {

/// Returns a hash of the helper programs that this server carries.
const std::string& helper_version(Os os);

/// Returns the bytes of the helper program for Windows.
std::string_view windows_helper();
/// Returns the path at which the helper is installed in a Windows guest.
std::string windows_helper_path();

/// Checks the guest's helper and qemu-ga every few seconds. It installs and updates the helper, and starts
/// the helper again after a reboot or a hang.
class HelperSupervisor {
public:
    HelperSupervisor(qmp::Agent& agent, Link& link, Os os);

    /// Degraded means that the helper answered in the last round, but qemu-ga or an update failed.
    Condition condition() const { return condition_; }

    /// Returns the last round's error message, which is empty if all was well.
    std::string problem() const {
        const std::lock_guard lock(mutex_);
        return problem_;
    }

    /// Starts the next round now.
    void hurry() {
        const std::lock_guard lock(mutex_);
        hurry_ = true;
        hurried_.notify_all();
    }

    /// Has a later round clear qemu-ga's record of a process, so that the call that started it need not wait.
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
    /// The helper was started at this time and has not answered since, although qemu-ga has.
    std::optional<Budget::Steady::time_point> silent_since_;
    std::jthread thread_;
};

}  // namespace screenhost::machine
