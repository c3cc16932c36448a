#pragma once

#include "machine/machine.hpp"

namespace screenhost::images {

/// What `image check` does to a running guest. Each check returns what it found, or throws what went wrong.
class GuestChecks {
public:
    GuestChecks(machine::Machine& machine, Os os, Budget budget)
        : machine_(machine), os_(os), budget_(std::move(budget)) {}

    std::string screenshot();
    std::string command();
    std::string file();
    std::string clipboard();
    /// Opens a window, and clicks a target that it finds in a screenshot.
    std::string click();
    // tree() and typing() use the window that click() has opened.
    std::string tree();
    std::string typing();

    /// Runs a command, and returns the first line of its output, trimmed.
    std::string output_of(const machine::CommandSpec& spec);

private:
    class Command;

    machine::Machine& machine_;
    const Os os_;
    const Budget budget_;
    std::shared_ptr<Command> window_;
};

}  // namespace screenhost::images
