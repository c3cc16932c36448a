#pragma once

#include <spdlog/spdlog.h>

#include "screens/commands/command_tracker.hpp"
#include "screens/operations/admission.hpp"
#include "screens/operations/pins.hpp"
#include "screens/states.hpp"

namespace screenhost::screens {

struct OperationServices {
    const Context& context;
    Registry& registry;
    CommandTracker& commands;
    Admission& admission;
    Pins& pins;
    Pool& pool;
    const Secrets& secrets;
};

/// Copying a screen's memory or disk may take this long, since either can be hundreds of gigabytes.
inline constexpr Seconds disk_copy_limit{3600};

/// One run of the slow work on one screen, on a thread of its own. Each step can be repeated, so a new server
/// process resumes an operation from its stored step.
///
/// Once the task is stopped, or another operation has begun, every method that would change the screen throws
/// an exception that only run() catches.
class Task {
public:
    Task(const OperationServices& services, ScreenPtr screen)
        : owned_screen_(std::move(screen)), services(services) {}

    /// Runs the operation in `start`, or follow_guest() if there is none, and records any failure.
    void run(const std::stop_token& stop);

    /// The operation's current step. A screen with no unfinished operation has none.
    std::optional<Step> step() const;
    /// Goes on to the next step, and shows people this progress text.
    void advance(Step next, const std::string& text);
    void progress(const std::string& text);
    /// Adds a sentence to the operation's `notice`, which its caller sees.
    void notice(const std::string& text);

    void change(const std::function<void(Status&)>& edit, Saving saving = Saving::Eventually);
    /// Works like change(), but flushes the change to disk so that it survives a power cut, or throws. Use it
    /// to end a step that must not be repeated once the guest has run.
    void commit(const std::function<void(Status&)>& edit);
    /// Ends the operation, in one transaction with `edit` and `event`. The event gets the operation's actor.
    void conclude(Event event, const std::function<void(ScreenRow&)>& edit = {},
                  const std::optional<Error>& error = {});
    void leave_if_cancelled() const { leave_if_cancelled(screen.row()); }

    /// Returns a time budget that ends early if the task is stopped.
    Budget within(Millis limit) const { return Budget(limit, stop_); }

    /// Holds a time budget that ends early if the task is stopped or the VM ends.
    struct Wait {
        Wait(const Task& task, Millis limit)
            : budget(limit, source.get_token()),
              on_stop(task.stop_, [this] { source.request_stop(); }),
              on_interrupt(task.screen.interruption(), [this] { source.request_stop(); }) {}

        std::stop_source source;
        Budget budget;
        std::stop_callback<std::function<void()>> on_stop;
        std::stop_callback<std::function<void()>> on_interrupt;
    };

private:
    void leave_if_cancelled(const ScreenRow& row) const;

    const ScreenPtr owned_screen_;
    std::stop_token stop_;

public:
    const OperationServices& services;
    const Context& context = services.context;
    machine::Host& host = context.host;
    Screen& screen = *owned_screen_;
    const std::string& id = screen.id();
    /// The screen's status when the task was made.
    const Status start = screen.status();
};

// The work of each operation, in the file that is named for the operation.
void run_start(Task& task);
void run_stop(Task& task);
void run_restart(Task& task);
void run_pause(Task& task);
void run_reset(Task& task);
void run_delete(Task& task);
void run_save(Task& task);
/// The task for a screen with no operation. It runs after a guest event, and at the server's start.
void follow_guest(Task& task);

// Both failure handlers end the operation, whatever else goes wrong.
void fail_save(Task& task, const Error& error);
void fail_power_change(Task& task, const Error& error);

// Several operations share the steps below, and each step can be repeated. These steps are in boot.cpp.

/// Makes a new screen's first save (its own copy of its source) and its disk, then goes to the step `next`.
void make_disk(Task& task, Step next);
/// Powers the VM on, from saved memory if there is any, and ends the operation once the desktop is up.
void boot(Task& task);
/// Waits until the desktop is up in a boot other than `previous_boot`, and returns that boot's id.
std::string await_desktop(Task& task, const std::string& previous_boot, Millis patience);
void become_running(Task& task, const std::string& boot_id);
void let_run(Task& task, const Budget& budget);
/// Whether the task starts a screen that has run before, and so may have been paused.
bool is_resuming(const Task& task);

// These steps are in power.cpp.

/// Asks the guest to shut down, and cuts the power once it has done so or has stopped making progress.
void shut_down(Task& task);
void power_off(Task& task);
/// Freezes the guest for good, and saves its memory in a file beside its disk.
void save_memory(Task& task);
/// Asks a guest that is about to be saved to flush its disk cache, so that the disk is up to date even if the
/// saved memory later fails to load. A guest that does not answer is saved anyway.
void flush_guest(Task& task, const Budget& budget);
/// Whether the guest's memory, in its VM or in a file, may hold unsaved work that a failure must not lose.
bool holds_work(const Task& task);

}  // namespace screenhost::screens
