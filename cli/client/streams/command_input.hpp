#pragma once

#include "cli/client/streams/local_io.hpp"

namespace screenhost::cli {

enum class StdinUse {
    /// Read a file or a pipe, but not a terminal, nor an inherited pipe that is idle.
    IfGiven,
    /// Read stdin to its end, whatever it is.
    Always,
    Never,
};

/// Our stdin, as the input of `exec`'s command. An input that is small and ends soon goes with the call that
/// starts the command, which is quickest. Any other is streamed.
struct CommandInput {
    /// Reads the beginning of stdin.
    explicit CommandInput(StdinUse use);

    std::string beginning;
    /// Empty if `beginning` is all of the input.
    std::optional<LocalInput> rest;
};

}  // namespace screenhost::cli
