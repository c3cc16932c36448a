#pragma once

#include "screens/operations/task.hpp"

namespace screenhost::screens {

/// A wait for a guest that is booting or shutting down. Its budget ends after `patience` without progress, or
/// after the settings' `busy_timeout` in all.
///
/// Progress is disk traffic, which an update or a file system check has plenty of. Processor time is no sign
/// of progress, since a guest that has hung often spins.
class GuestWait : public Task::Wait {
public:
    GuestWait(const Task& task, Millis patience);

private:
    void look();
    bool has_progressed();

    const Context& context_;
    const std::string screen_id_;
    const Millis patience_;
    Time deadline_;
    Time latest_deadline_;
    Time next_reading_;
    std::int64_t traffic_at_last_progress_ = 0;
    std::jthread thread_;
};

}  // namespace screenhost::screens
