#pragma once

#include "common/chores.hpp"
#include "screens/operations/task.hpp"

namespace screenhost::screens {

/// A wait for a guest that is booting or shutting down. Its budget ends after `patience` without progress, or
/// after the settings' `busy_timeout` in all.
///
/// Progress is disk traffic, which an update or a file system check has plenty of. Processor time is no sign
/// of progress, since a guest that has hung often spins.
class GuestWait : public Task::Wait {
public:
    GuestWait(const Task& task, Millis patience)
        : Wait(task, patience + task.context.settings.busy_timeout), task_(task), patience_(patience) {}

private:
    /// The least disk traffic that counts as progress. An idle guest's logging stays below it.
    static constexpr std::int64_t progress_bytes_per_minute = 128 << 10;
    static constexpr int readings_in_a_patience = 10;

    void look() {
        const Time now = clock_.now();
        if (now < std::min(next_reading_, deadline_)) {
            return;
        }
        next_reading_ = now + patience_ / readings_in_a_patience;
        if (has_progressed()) {
            deadline_ = std::min(now + patience_, latest_deadline_);
        }
        if (now >= deadline_) {
            source.request_stop();
        }
    }

    bool has_progressed() try {
        const std::int64_t traffic = task_.host.disk_traffic(task_.id);
        if (traffic - traffic_at_last_progress_ <
            progress_bytes_per_minute * std::max<Millis>(patience_, 1min) / 1min) {
            return false;
        }
        traffic_at_last_progress_ = traffic;
        return true;
    } catch (const std::exception& error) {
        spdlog::debug("Cannot tell whether {} makes progress: {}", task_.id, error.what());
        return false;
    }

    const Task& task_;
    const Clock& clock_ = task_.context.steady;
    const Millis patience_;
    Time deadline_ = clock_.now() + patience_;
    const Time latest_deadline_ = std::max(deadline_, clock_.now() + task_.context.settings.busy_timeout);
    Time next_reading_ = clock_.now() + patience_ / readings_in_a_patience;
    std::int64_t traffic_at_last_progress_ = 0;
    std::jthread thread_ = keep_doing("watch a guest's progress", 20ms, [this] { look(); });
};

}  // namespace screenhost::screens
