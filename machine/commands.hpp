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

/// Only this many bytes are kept of each output stream, counted from its end.
constexpr std::size_t kept_output_bytes = 1 << 20;

struct CommandSpec {
    /// The guest's shell runs this line. It is empty when `argv` is given.
    std::string command;
    std::vector<std::string> argv;
    /// A relative folder starts at the user's home.
    std::string cwd;
    std::map<std::string, std::string> env;
    std::string input;
    /// Zero means no limit.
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

/// New output or a new status of a command. Only the last update has a status other than Running.
struct CommandUpdate {
    OutputChunk out;
    OutputChunk err;
    CommandStatus status = CommandStatus::Running;
    std::optional<std::int64_t> exit_code;
    /// The signal that ended the command, such as "TERM".
    std::optional<std::string> signal;
    /// How long the command ran, as the guest measured it.
    std::optional<Millis> duration;
    /// The guest killed one of the command's processes for lack of memory.
    bool out_of_memory = false;
};

/// Programs that run as the desktop user. They and their output outlive the server process.
class Commands {
public:
    /// A thread of the machine calls the watcher with each update, in order. A watcher may call forget().
    using Watcher = std::function<void(const CommandUpdate&)>;

    virtual ~Commands() = default;

    /// Starts and follows a command. Throws SCREEN_UNAVAILABLE only if the command will never run. After
    /// OUTCOME_UNKNOWN, the command is still followed. A missing program or folder ends the command as a
    /// shell would: with a line on stderr and exit code 127 or 126.
    virtual void start(const std::string& id, const CommandSpec& spec, Watcher watcher,
                       const Budget& budget) = 0;
    /// Follows a command that an earlier server process started, from the start of its kept output. Does not
    /// block. A command that the guest does not know ends as Lost.
    virtual void follow(const std::string& id, Watcher watcher) = 0;
    /// Signals the command's process group. Term becomes Kill after 10 s.
    virtual void kill(const std::string& id, Signal signal, const Budget& budget) = 0;
    /// Stops following the command, and frees its output in the guest. Does not block.
    virtual void forget(const std::string& id) = 0;
};

}  // namespace screenhost::machine
