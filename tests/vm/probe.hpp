#pragma once

#include "tests/vm/fresh_screen.hpp"

namespace screenhost::test {

/// A fresh screen, with tests/guest/probe.py to say what an application received.
struct ProbedScreen : FreshScreen {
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

private:
    void open_probe_with(const std::string& argument);
    Json next_report();

    std::string probe_;
    std::size_t read_bytes_ = 0;
};

std::string repeated(const std::string& text, int times);
/// Consecutive ones, as UTF-8.
std::string characters_from(char32_t first, int count);

}  // namespace screenhost::test
