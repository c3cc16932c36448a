#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/budget.hpp"
#include "common/names.hpp"

namespace screenhost::machine {

/// How much of the end of each output stream is kept.
constexpr std::size_t kept_output_bytes = 1 << 20;

struct CommandSpec {
    /// For the guest's shell. Empty when `argv` is given.
    std::string command;
    std::vector<std::string> argv;
    /// Relative to the user's home.
    std::string cwd;
    std::map<std::string, std::string> env;
    std::string input;
    /// Zero for none.
    Seconds timeout{3600};
};

enum class CommandStatus { Running, Exited, Killed, TimedOut, Lost };

constexpr auto names_of(CommandStatus /*tag*/) {
    return make_names("running", "exited", "killed", "timed_out", "lost");
}

enum class Signal { Term, Int, Kill };

constexpr auto names_of(Signal /*tag*/) {
    return make_names("TERM", "INT", "KILL");
}

/// Bytes of a stream from `offset` on. A gap before them is output that was dropped.
struct OutputChunk {
    std::uint64_t offset = 0;
    std::string bytes;
};

/// News of a command. The last one, after all its output, has a status other than Running.
struct CommandUpdate {
    OutputChunk out;
    OutputChunk err;
    CommandStatus status = CommandStatus::Running;
    std::optional<std::int64_t> exit_code;
    /// Such as "TERM".
    std::optional<std::string> signal;
    /// How long it ran, as the guest measured it.
    std::optional<Millis> duration;
    /// The guest killed one of its processes for lack of memory.
    bool out_of_memory = false;
};

/// Programs that run as the desktop user. They and their output outlive the server process.
class Commands {
public:
    /// Called in order, from a thread of the machine. It may call forget().
    using Watcher = std::function<void(const CommandUpdate&)>;

    virtual ~Commands() = default;

    /// Starts and follows a command. Throws SCREEN_UNAVAILABLE only if it never will run, else
    /// OUTCOME_UNKNOWN, after which it is still followed. A program or folder that does not exist
    /// ends it as a shell would: with a line on stderr and exit code 127 or 126.
    virtual void start(const std::string& id, const CommandSpec& spec, Watcher watcher,
                       const Budget& budget) = 0;
    /// Follows a command that an earlier server process started, from the start of its kept output.
    /// Does not block. One that the guest does not know ends as Lost.
    virtual void follow(const std::string& id, Watcher watcher) = 0;
    /// Signals its process group. Term becomes Kill after 10 s.
    virtual void kill(const std::string& id, Signal signal, const Budget& budget) = 0;
    /// Stops following it, and frees its output in the guest. Does not block.
    virtual void forget(const std::string& id) = 0;
};

}  // namespace screenhost::machine
