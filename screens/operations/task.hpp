#pragma once

#include "screens/commands/command_tracker.hpp"
#include "screens/history/history.hpp"
#include "screens/operations/admission.hpp"
#include "screens/operations/progress_watch.hpp"

namespace screenhost::screens {

/// What the work on a screen's operations needs.
struct OperationServices {
    const Context& context;
    Registry& registry;
    CommandTracker& commands;
    History& history;
    Admission& admission;
    const Secrets& secrets;
};

/// Slow work on one screen. Each step can be repeated, so a new server process can pick up where a dead one
/// was.
class Task {
public:
    /// For the screen's status as it is now.
    Task(const OperationServices& services, ScreenPtr screen);
    virtual ~Task() = default;

    /// Once `stop` is requested, or another operation has begun, it changes nothing more. It never throws.
    void run(const std::stop_token& stop);

protected:
    /// A budget that also ends when the task is stopped or the VM ends.
    struct Wait {
        Wait(const Task& task, Millis limit);

        std::stop_source source;
        Budget budget;
        std::stop_callback<std::function<void()>> on_stop;
        std::stop_callback<std::function<void()>> on_interrupt;
    };

    /// A wait for a guest, whose time starts anew whenever that makes progress.
    struct PatientWait : Wait {
        PatientWait(const Task& task, Millis patience);

        ProgressWatch watch;
    };

    /// For copying a screen's memory or disk, which can be hundreds of gigabytes.
    static constexpr Seconds copy_limit{3600};

    /// A budget that only the task's own stop cuts short.
    Budget within(Millis limit) const { return Budget(limit, stop_); }

    virtual void work() = 0;
    /// It must end the operation, whatever else goes wrong.
    virtual void fail(const Error& error) = 0;

    void change(const std::function<void(Status&)>& edit);
    /// The same, for a step that must not be repeated once the screen has run. It outlasts a power cut, or
    /// throws.
    void commit(const std::function<void(Status&)>& edit);
    void progress(const std::string& step);
    /// Ends the operation, and records an event such as "screen.stopped".
    void conclude(const std::string& event, const std::string& summary,
                  const std::function<void(Status&)>& edit, const std::optional<Error>& error = {});
    /// Has a guest that is about to be saved write its cache out, so that its disk is up to date by itself,
    /// should the memory ever fail to load. One that does not answer is saved all the same.
    void flush_guest(const Budget& budget);
    /// Leaves the task, if it has been stopped or replaced.
    void check_standing(const ScreenRow& row) const;

    const OperationServices services_;
    const Context& context_;
    machine::Host& host_;
    const ScreenPtr screen_;
    const Status start_;

private:
    std::stop_token stop_;
};

}  // namespace screenhost::screens
