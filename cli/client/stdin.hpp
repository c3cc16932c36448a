#pragma once

#include <string>

namespace screenhost::cli {

enum class StdinUse {
    /// Read a file or a pipe, but not a terminal, nor an inherited pipe that is idle.
    IfGiven,
    /// Read stdin to its end, whatever it is.
    Always,
    Never,
};

/// Reads this process's standard input for a command in a guest, which takes its input whole before it
/// starts. Throws rather than return only a part of the input.
std::string read_command_input(StdinUse use);

}  // namespace screenhost::cli
