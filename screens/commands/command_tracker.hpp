#pragma once

#include "screens/commands/tracked_command.hpp"
#include "screens/history/history.hpp"
#include "screens/secrets/secrets.hpp"

namespace screenhost::screens {

enum class Until { Exit, Output };

constexpr auto names_of(Until /*tag*/) {
    return make_names("exit", "output");
}

struct CommandQuery {
    Seconds wait{0};
    Until until = Until::Exit;
    OutputWindow out;
    OutputWindow err;
};

struct CommandView {
    /// The output fields in `row` are empty. The output is in `out` and `err`.
    store::CommandRow row;
    OutputSlice out;
    OutputSlice err;
};

/// Whether a command gets the screen's secrets as environment variables. Its output is masked either way.
enum class WithSecrets { No, Yes };

/// Follows the commands on all screens. A running command's output is in memory and in the guest, and is
/// stored when the command ends.
class CommandTracker {
public:
    static constexpr std::size_t max_running = 256;

    CommandTracker(const Context& context, const History& history, const Secrets& secrets);

    CommandView start(const Pass& pass, machine::CommandSpec spec, WithSecrets with_secrets,
                      const CommandQuery& query);
    CommandView read(const Pass& pass, const std::string& id, const CommandQuery& query);
    CommandView kill(const Pass& pass, const std::string& id, machine::Signal signal);
    /// Lists the running commands, newest first, with the sizes of their output but not the output itself.
    std::vector<CommandView> list_running(const Pass& pass);

    /// Returns one of the screen's commands, running or ended. Throws NOT_FOUND.
    std::shared_ptr<TrackedCommand> find(const Screen& screen, const std::string& id);
    std::vector<std::string> running_on(const Screen& screen);
    /// Picks up the commands that an earlier server process left running.
    void follow(Screen& screen, machine::Machine& machine);
    /// Marks the screen's running commands as lost. Called when its guest has stopped or rebooted.
    void lose(Screen& screen);

private:
    void track(const store::CommandRow& row, SecretValues given);
    std::shared_ptr<TrackedCommand> find_unstored(const std::string& id);
    std::vector<std::shared_ptr<TrackedCommand>> unstored_on(const Screen& screen);
    machine::Commands::Watcher watcher(Screen& screen, machine::Commands& commands, const std::string& id);
    /// Records an update from the guest. Returns true once the command has ended and is stored.
    bool apply(const Screen& screen, const std::string& id, const machine::CommandUpdate& update);

    const Context& context_;
    const History& history_;
    const Secrets& secrets_;
    std::mutex mutex_;
    /// By command id, each with its screen's id.
    std::map<std::string, std::pair<std::string, std::shared_ptr<TrackedCommand>>> unstored_;
};

}  // namespace screenhost::screens
