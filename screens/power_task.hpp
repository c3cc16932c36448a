#pragma once

#include "screens/command_book.hpp"
#include "screens/history.hpp"

namespace screenhost::screens {

/// The slow steps that take a screen from the state that it is in to the next steady one. Each step
/// can be repeated, so a new server process can pick up where a dead one was.
class PowerTask {
public:
    /// For the screen's status as it is now.
    PowerTask(const Context& context, CommandBook& commands, History& history, ScreenPtr screen);

    /// Once `stop` is requested, or another operation has begun, it changes nothing more.
    void run(const std::stop_token& stop);

private:
    /// A budget that also ends when the task is stopped or the VM ends.
    struct Wait {
        Wait(const PowerTask& task, Seconds limit);

        std::stop_source source;
        Budget budget;
        std::stop_callback<std::function<void()>> on_stop;
        std::stop_callback<std::function<void()>> on_interrupt;
    };

    void provision();
    void boot();
    void await_reboot();
    void verify_adopted();
    void shut_down();
    void power_off();
    void remove();

    std::string await_desktop(const std::string& previous_boot);
    void become_running(const std::string& boot_id);
    void fail(const Error& error);

    void change(const std::function<void(Status&)>& edit);
    void progress(const std::string& step);
    /// Ends the operation, and records an event such as "screen.stopped".
    void conclude(const std::string& event, const std::string& summary,
                  const std::function<void(Status&)>& edit, const std::optional<Error>& error = {});
    void check_standing(const ScreenRow& row) const;
    void check_vm() const;

    const Context& context_;
    CommandBook& commands_;
    History& history_;
    ScreenPtr screen_;
    const Status start_;
    std::stop_token stop_;
};

}  // namespace screenhost::screens
