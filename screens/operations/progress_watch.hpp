#pragma once

#include <thread>

#include "screens/context.hpp"

namespace screenhost::screens {

/// Ends the wait for a guest that is booting or shutting down, once it has stopped making progress.
///
/// Progress is disk traffic, which an update or a file system check has plenty of. Processor time is no sign
/// of it, since a guest that has hung often spins.
class ProgressWatch {
public:
    /// Stops `wait` after `patience` without progress, or after the settings' `busy_timeout` in all.
    ProgressWatch(const Context& context, std::string screen_id, Millis patience, std::stop_source wait);

private:
    void look();
    bool has_progressed();

    const Context& context_;
    const std::string screen_id_;
    const Millis patience_;
    std::stop_source wait_;
    Time deadline_;
    Time latest_deadline_;
    Time next_reading_;
    /// At the last progress.
    std::int64_t traffic_ = 0;
    std::jthread thread_;
};

}  // namespace screenhost::screens
