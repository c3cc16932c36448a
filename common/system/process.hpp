#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace screenhost {

struct ProcessResult {
    /// The exit code, or 128 plus the signal.
    int status = 0;
    std::string out;
    std::string err;
};

/// Runs a program from PATH, with no shell, and waits for it. Throws if the program cannot be started. A
/// request on `stop` kills the program.
ProcessResult run_process(const std::vector<std::string>& argv, std::string_view input = {},
                          const std::stop_token& stop = {});

/// Returns the program's output. Throws, quoting the program's error output, unless it exits with 0.
std::string run_checked(const std::vector<std::string>& argv, std::string_view input = {},
                        const std::stop_token& stop = {});

}  // namespace screenhost
