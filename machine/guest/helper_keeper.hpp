#pragma once

#include "machine/guest/link.hpp"
#include "machine/machine.hpp"
#include "qmp/agent.hpp"

namespace screenhost::machine {

/// Looks after the guest's helper and qemu-ga in the background: installs and updates the helper, and
/// brings it back after a reboot or if it hangs.
class HelperKeeper {
public:
    HelperKeeper(qmp::Agent& agent, Link& link, Os os);

    /// As of the last round: Degraded if the helper answers, but qemu-ga does not or the update failed.
    Condition condition() const;
    /// What is wrong, if anything.
    std::string problem() const;

    /// Starts the next round now.
    void hurry();
    /// Has the agent drop its record of a process, off the path of the call that started it.
    void collect_later(std::int64_t pid);

private:
    void run(const std::stop_token& stop);
    void tend(const Budget& budget);
    std::optional<std::string> running_version(const Budget& budget);
    void collect_processes(const Budget& budget);

    qmp::Agent& agent_;
    Link& link_;
    const Os os_;

    mutable std::mutex mutex_;
    std::condition_variable_any hurried_;
    bool hurry_ = false;
    Condition condition_ = Condition::Unknown;
    std::string problem_;
    std::deque<std::int64_t> uncollected_;

    // Only the keeper's thread uses these.
    bool helper_answers_ = false;
    /// Since when a helper that was started has said nothing, while the agent did answer.
    std::optional<Budget::Steady::time_point> silent_since_;
    std::jthread thread_;
};

}  // namespace screenhost::machine
