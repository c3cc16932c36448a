#pragma once

#include "machine/machine.hpp"

namespace screenhost::images {

/// What `image check` does to a running guest. Each returns what it found, or throws what went wrong.
class Trials {
public:
    Trials(machine::Machine& machine, Os os, Budget budget)
        : machine_(machine), os_(os), budget_(std::move(budget)) {}

    std::string screenshot();
    std::string command();
    std::string file();
    std::string clipboard();
    /// Opens a window, and clicks a target that it finds in a screenshot.
    std::string click();
    /// Into that window.
    /// Of the window that click() has opened.
    std::string tree();
    std::string typing();

    /// A command's output, trimmed.
    std::string output_of(const machine::CommandSpec& spec);

private:
    class Run;

    machine::Machine& machine_;
    const Os os_;
    const Budget budget_;
    std::shared_ptr<Run> window_;
};

}  // namespace screenhost::images
