#pragma once

#include "screens/operations/task.hpp"

// The steps that several operations share. Each can be repeated.
namespace screenhost::screens {

// These are in boot.cpp.

/// Makes the first save and the disk of a screen that has none, and goes on to the step `next`.
void make_disk(Task& task, Step next);
/// Powers the VM on, from saved memory if there is any, and ends the operation once the desktop is up.
void boot(Task& task);
/// Returns the id of the guest's boot, once the desktop is up in a boot other than `previous_boot`.
std::string await_desktop(Task& task, const std::string& previous_boot, Millis patience);
void become_running(Task& task, const std::string& boot_id);
void let_run(Task& task, const Budget& budget);
/// Whether the task starts a screen that has run before, and so may have been paused.
bool is_resuming(const Task& task);

// These are in power.cpp.

/// Asks the guest to shut down, and cuts the power once it has done so or has stopped making progress.
void shut_down(Task& task);
void power_off(Task& task);
/// Stops the guest for good, and leaves its memory beside its disk.
void save_memory(Task& task);
/// Has a guest that is about to be saved write its cache out, so that the disk is up to date even if the
/// memory ever fails to load. A guest that does not answer is saved all the same.
void flush_guest(Task& task, const Budget& budget);
/// Whether the guest's memory, in its VM or in a file, may have work that is nowhere else.
bool holds_work(const Task& task);

}  // namespace screenhost::screens
