#pragma once

#include <string>

namespace screenhost::cli {

enum class StdinUse {
    /// What a file or a pipe brings, but not a terminal, nor a pipe that was inherited and is idle.
    IfGiven,
    /// Whatever it is, up to its end.
    Always,
    Never,
};

/// This process's standard input, for a command in a guest, which takes it whole before it starts. Throws
/// rather than return a part of it.
std::string read_command_input(StdinUse use);

}  // namespace screenhost::cli
