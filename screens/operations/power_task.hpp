#pragma once

#include "screens/operations/task.hpp"

namespace screenhost::screens {

/// Takes a screen from the state that it is in to the next steady one.
class PowerTask final : public Task {
public:
    using Task::Task;

private:
    void work() override;
    void fail(const Error& error) override;

    void provision();
    void make_beginning();
    void await_parent();
    void reset();
    void boot();
    /// Returns whether the guest comes from saved memory.
    bool power_on();
    void let_run(const Budget& budget);
    std::string come_up(bool from_memory);
    void await_reboot();
    void verify_adopted();
    void save_memory();
    void pause();
    void shut_down();
    void power_off();
    void remove();

    bool is_resuming() const;
    /// Whether the guest's memory, in its VM or in a file, may have work that is nowhere else.
    bool holds_work() const;
    bool is_powered() const;
    /// Ends a failed operation with the screen paused or running. False if its memory is gone.
    bool keep_work(const Error& error);

    std::string await_desktop(const std::string& previous_boot, Millis patience);
    void become_running(const std::string& boot_id);
    void note_start(bool from_memory, const std::optional<std::string>& obstacle);
    void notice(const std::string& text);
    void check_vm() const;
};

}  // namespace screenhost::screens
