#pragma once

#include "tests/vm/shared_screen.hpp"

namespace screenhost::test {

/// The shared screen, with tests/guest/probe.py to say what an application received.
struct ProbedScreen : SharedScreen {
    /// Runs the clean-ups.
    ~ProbedScreen();

    /// A window that records keys, buttons and the wheel.
    void open_probe() { open_probe_with(""); }
    /// A text field.
    void open_editor() { open_probe_with("text"); }
    /// What the probe has received since it was last asked.
    Json received();

    /// Types a text, and checks that all of it is reported as typed.
    void type(const std::string& text, const std::string& via = "keys");
    void press(const std::string& keys);
    /// The keys and buttons that the X server has down, one a line.
    std::string held_down();
    /// Keeps six processes spinning until the test ends.
    void make_busy();
    /// Runs a shell command when the test ends.
    void afterwards(const std::string& command) { clean_ups_.push_back(command); }

private:
    void open_probe_with(const std::string& argument);
    Json next_report();

    std::string probe_;
    std::size_t read_bytes_ = 0;
    std::vector<std::string> clean_ups_;
};

std::string repeated(const std::string& text, int times);

}  // namespace screenhost::test
