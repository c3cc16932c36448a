#pragma once

#include "guest/wire/channels.hpp"

// To run a command, the host first sends it to the helper daemon in the guest. The host then has qemu-ga (the
// QEMU guest agent) start a wrapper process, which claims the command from the daemon by its id and runs it.
// This has three benefits: only the id passes through qemu-ga, which logs what it runs; a command can be
// claimed only once; and the host can withdraw a command while qemu-ga hangs.
//
// A wrapper keeps running when the helper is updated, so never change a message that wrappers use. Add a
// message with a new tag instead.
namespace screenhost::wire {

constexpr std::size_t kept_output = 1 << 20;
constexpr std::size_t max_news_output = 64 << 10;

struct Variable {
    std::string name;
    std::string value;
};

struct Command {
    /// The guest's shell runs this script when `argv` is empty.
    std::string script;
    std::vector<std::string> argv;
    std::string cwd;
    std::vector<Variable> env;
    std::string input;
    /// Zero means no time limit.
    std::uint32_t timeout_s = 0;
};

struct Prepared {
    /// The command line of the wrapper process, which the host must ask qemu-ga to run.
    std::vector<std::string> wrapper;
    std::string boot_id;
};

/// Carries the next piece of an encoded Command. If the host disconnects, the daemon drops every command that
/// no wrapper has claimed yet.
struct PrepareCommand {
    static constexpr Tag tag = 10;
    using Reply = Prepared;
    std::string id;
    std::string piece;
};

struct TerminalSize {
    std::uint16_t columns = 0;
    std::uint16_t rows = 0;
};

/// Makes a command interactive: its input stays open, its output is sent without delay, and it waits for a
/// host that is slow to follow that output. The host sends this before the command's first PrepareCommand.
struct PrepareInput {
    static constexpr Tag tag = 18;
    using Reply = Done;
    std::string id;
    /// If set, the command runs on a terminal, and with no script or `argv` it is the user's shell.
    std::optional<TerminalSize> terminal;
};

/// Opens a channel to an interactive command's input. The guest ends its direction once it has passed on all
/// of the host's. That leaves the command's input open.
struct OpenCommandInput {
    static constexpr Tag tag = 42;
    using Reply = Done;
    ChannelId channel = 0;
    std::string id;
};

inline Refusal input_is_closed() {
    return {Fault::Invalid, "The command takes no more input: it has ended, or its input is closed."};
}

/// Ends the input of an interactive command that has no terminal.
struct CloseCommandInput {
    static constexpr Tag tag = 43;
    using Reply = Done;
    std::string id;
};

struct ResizeTerminal {
    static constexpr Tag tag = 44;
    using Reply = Done;
    std::string id;
    TerminalSize size;
};

struct Withdrawal {
    /// True if the command was withdrawn before it started, so it has not run and never will.
    bool in_time = false;
};

struct WithdrawCommand {
    static constexpr Tag tag = 11;
    using Reply = Withdrawal;
    std::string id;
    std::string boot_id;
};

struct CommandClaimed {
    static constexpr Tag tag = 12;
    std::string id;
};

/// Asks for one CommandNews event, which is sent once the command has new output or has ended. The first
/// CommandNews after a command is claimed is sent without this request.
struct FollowCommand {
    static constexpr Tag tag = 13;
    using Reply = Done;
    std::string id;
    std::uint64_t out_from = 0;
    std::uint64_t err_from = 0;
};

/// Asks for the next CommandNews of an interactive command, but only once it has been killed or has timed
/// out. The host sends this while it takes no output, so that a stalled reader cannot hide such an end.
struct AwaitCommandStop {
    static constexpr Tag tag = 19;
    using Reply = Done;
    std::string id;
};

struct Output {
    std::uint64_t offset = 0;
    std::string bytes;
};

enum class Ending : std::uint8_t { Exited, Killed, TimedOut, Lost };

struct CommandEnd {
    Ending ending = Ending::Lost;
    std::optional<std::int64_t> exit_code;
    std::optional<std::string> signal;
    std::optional<std::uint64_t> duration_ms;
};

struct CommandNews {
    static constexpr Tag tag = 14;
    std::string id;
    Output out;
    Output err;
    /// How the command ended. Set only in the event that carries the last of the output.
    std::optional<CommandEnd> end;
};

/// Sent just before a command's final CommandNews if the kernel's out-of-memory killer killed any of the
/// command's processes.
struct MemoryRanOut {
    static constexpr Tag tag = 17;
    std::string id;
};

enum class Signal : std::uint8_t { Term, Int, Kill };

struct KillCommand {
    static constexpr Tag tag = 15;
    using Reply = Done;
    std::string id;
    Signal signal = Signal::Term;
};

struct ForgetCommand {
    static constexpr Tag tag = 16;
    using Reply = Done;
    std::string id;
};

}  // namespace screenhost::wire
