#pragma once

#include "guest/wire/frame.hpp"

// The host leaves a command with the helper daemon, then has qemu-ga start a wrapper that claims the command.
// This has three benefits: only the id passes through qemu-ga, which logs what it runs; a command can be
// claimed only once; and the host can withdraw a command while qemu-ga hangs.
//
// Wrappers outlive updates of the helper, so never change a message that they use. Add a message with a new
// tag instead.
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
    /// The host has qemu-ga run this program, with these arguments.
    std::vector<std::string> wrapper;
    std::string boot_id;
};

/// Carries the next piece of an encoded Command. The daemon drops unclaimed commands when the session ends.
struct PrepareCommand {
    static constexpr Tag tag = 10;
    using Reply = Prepared;
    std::string id;
    std::string piece;
};

struct Withdrawal {
    /// The command has not run, and never will.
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

/// Asks for one CommandNews, which comes once there is output or an end. A claim counts as the first
/// FollowCommand.
struct FollowCommand {
    static constexpr Tag tag = 13;
    using Reply = Done;
    std::string id;
    std::uint64_t out_from = 0;
    std::uint64_t err_from = 0;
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
    /// The end is reported only together with the last of the output.
    std::optional<CommandEnd> end;
};

/// Precedes the news of a command's end if the kernel killed one of the command's processes for lack of
/// memory.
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
