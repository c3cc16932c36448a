#pragma once

#include <list>

#include "common/system/wakeup.hpp"
#include "screens/access/credentials.hpp"
#include "screens/commands/output_tail.hpp"
#include "screens/secrets/mask.hpp"

namespace screenhost::screens {

/// A stream's place in a command's output.
struct Follower {
    std::uint64_t out_from = 0;
    std::uint64_t err_from = 0;
    Wakeup wakeup;
};

/// One command, as the server has it in memory. Lock `mutex` to use any member that can change.
struct TrackedCommand {
    std::mutex mutex;
    store::CommandRow row;
    OutputTail out;
    OutputTail err;
    /// The secrets given to the command, kept so they stay masked even if the encryption key is lost.
    SecretValues given;
    StreamMask out_mask;
    StreamMask err_mask;
    /// The end of the line that is being typed on the command's terminal. See StreamMask::pass().
    std::string typed_line;
    bool input_is_closed = false;
    std::list<const Follower*> followers;
    bool output_is_paused = false;

    bool is_hidden_from(const Caller& caller) const {
        return row.private_to && *row.private_to != caller.actor.id;
    }

    void refuse_if_hidden_from(const Caller& caller) const {
        if (is_hidden_from(caller)) {
            throw Error(Code::PermissionDenied,
                        "This terminal is a person's own. Others can only list it and kill it.");
        }
    }

    /// Pauses an interactive command's output while a stream is far behind, and resumes it afterwards.
    void pace_output(machine::Commands& commands) {
        constexpr std::uint64_t most_behind = machine::kept_output_bytes / 2;
        const bool paused = row.interactive && std::ranges::any_of(followers, [&](const Follower* follower) {
                                return out.end() > follower->out_from + most_behind ||
                                       err.end() > follower->err_from + most_behind;
                            });
        if (std::exchange(output_is_paused, paused) || paused) {
            commands.pause_output(row.id, paused);
        }
    }
};

}  // namespace screenhost::screens
