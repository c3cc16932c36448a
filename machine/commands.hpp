#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry.hpp"
#include "common/names.hpp"
#include "machine/channel.hpp"

namespace screenhost::machine {

/// How much of a command's stdout, and of its stderr, is kept. Older output is dropped.
constexpr std::size_t kept_output_bytes = 1 << 20;

struct CommandSpec {
    /// A command line for the guest's shell. Empty when `argv` is given.
    std::string command;
    std::vector<std::string> argv;
    /// The working directory. A relative path starts at the desktop user's home.
    std::string cwd;
    std::map<std::string, std::string> env;
    std::string input;
    /// Zero means no limit.
    Seconds timeout{3600};
    /// An interactive command's input stays open. It comes only through Commands::open_input().
    bool interactive = false;
    /// Runs an interactive command on a terminal of this size. With no `command` or `argv`, that is the
    /// shell.
    std::optional<Size> terminal;
};

enum class CommandStatus { Running, Exited, Killed, TimedOut, Lost };

constexpr auto names_of(CommandStatus /*tag*/) {
    return make_names("running", "exited", "killed", "timed_out", "lost");
}

enum class Signal { Term, Int, Kill };

constexpr auto names_of(Signal /*tag*/) {
    return make_names("TERM", "INT", "KILL");
}

/// Part of an output stream, starting at `offset`. A gap after the previous chunk means output was dropped.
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

/// Runs programs in the guest as the desktop user. The programs and their output survive a server restart.
class Commands {
public:
    /// Called with each update, in order, on a background thread. It may call forget().
    using Watcher = std::function<void(const CommandUpdate&)>;

    virtual ~Commands() = default;

    /// Starts a command and reports its updates to `watcher`. Throws SCREEN_UNAVAILABLE only if the command
    /// will never run. After OUTCOME_UNKNOWN, `watcher` still gets updates. A missing program or folder ends
    /// the command as a shell would: with a line on stderr and exit code 127 or 126.
    virtual void start(const std::string& id, const CommandSpec& spec, Watcher watcher,
                       const Budget& budget) = 0;
    /// Reports to `watcher` on a command that an earlier server process started, beginning with the oldest
    /// output still kept. Does not block. A command that the guest does not know ends as Lost.
    virtual void follow(const std::string& id, Watcher watcher) = 0;
    /// Signals the command's process group. Term is followed by Kill if the command still runs after 10 s.
    virtual void kill(const std::string& id, Signal signal, const Budget& budget) = 0;

    // The next four are for interactive commands.
    /// Opens a channel to the command's input, which stays open when the channel ends.
    virtual std::unique_ptr<Channel> open_input(const std::string& id, const Budget& budget) = 0;
    virtual void close_input(const std::string& id, const Budget& budget) = 0;
    virtual void resize(const std::string& id, Size terminal, const Budget& budget) = 0;
    /// While its output is paused, a command gets no updates, and soon has to wait. Does not block.
    virtual void pause_output(const std::string& id, bool paused) = 0;

    /// Stops following the command, and frees its output in the guest. Does not block.
    virtual void forget(const std::string& id) = 0;
};

}  // namespace screenhost::machine
