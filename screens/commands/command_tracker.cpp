#include "screens/commands/command_tracker.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"
#include "common/text.hpp"
#include "screens/commands/command_input.hpp"
#include "screens/live/control.hpp"

namespace screenhost::screens {

using machine::CommandStatus;

namespace {

/// The memory to reserve for each byte of output. JSON can escape a byte as six, and the reply is copied.
constexpr std::size_t memory_per_output_byte = 16;

const CommandQuery sizes_only{.out = {.max_bytes = 0}, .err = {.max_bytes = 0}};

CommandView view_of(TrackedCommand& command, const Caller& caller, const CommandQuery& query) {
    const std::scoped_lock lock(command.mutex);
    if (command.is_hidden_from(caller)) {
        return {command.row};
    }
    const bool ended = command.row.ended_at.has_value();
    return {command.row, command.out.slice(query.out, ended), command.err.slice(query.err, ended)};
}

void record_end(store::CommandRow& row, const machine::CommandUpdate& update, Time now) {
    row.status = name_of(update.status);
    row.exit_code = update.exit_code;
    row.signal = update.signal;
    row.out_of_memory = update.out_of_memory;
    row.ended_at = now;
    if (update.duration) {
        // The guest is untrusted, so its duration may not exceed the time that the host has measured.
        const Millis duration = std::clamp(*update.duration, 0ms, std::max(0ms, now - row.started_at));
        row.duration_ms = duration.count();
        row.ended_at = row.started_at + duration;
    }
}

store::CommandRow row_with_output(const TrackedCommand& command) {
    store::CommandRow row = command.row;
    const auto stored = [&](const OutputTail& tail) {
        return row.person_typed ? machine::OutputChunk{tail.end()} : tail.kept();
    };
    machine::OutputChunk out = stored(command.out);
    machine::OutputChunk err = stored(command.err);
    row.out_offset = static_cast<std::int64_t>(out.offset);
    row.err_offset = static_cast<std::int64_t>(err.offset);
    row.out.bytes = std::move(out.bytes);
    row.err.bytes = std::move(err.bytes);
    return row;
}

CommandView await_view(const Pass& pass, TrackedCommand& command, const CommandQuery& query) {
    pass.screen().changes.wait(pass.budget().at_most(query.wait), [&] {
        const CommandView seen = view_of(command, pass.caller(), sizes_only);
        return seen.row.ended_at || (query.until == Until::Output &&
                                     (seen.out.total > query.out.from || seen.err.total > query.err.from));
    });
    CommandView seen = view_of(command, pass.caller(), query);
    pass.reserve_memory(memory_per_output_byte * (seen.out.bytes.size() + seen.err.bytes.size()));
    return seen;
}

}  // namespace

CommandTracker::CommandTracker(const Context& context, const History& history, const Secrets& secrets)
    : context_(context), history_(history), secrets_(secrets) {
    for (store::CommandRow& row : context.store.unfinished_commands()) {
        // Take the secrets out of the row. It is next stored when the command has ended, and needs none.
        SecretValues given = secrets.unpack(std::exchange(row.secrets, std::nullopt));
        track(row, std::move(given));
    }
}

void CommandTracker::track(const store::CommandRow& row, SecretValues given) {
    const auto command = std::make_shared<TrackedCommand>();
    command->row = row;
    command->given = std::move(given);
    const std::scoped_lock lock(mutex_);
    unstored_[row.id] = {row.screen_id, command};
}

std::shared_ptr<TrackedCommand> CommandTracker::find_unstored(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    const auto found = unstored_.find(id);
    return found != unstored_.end() ? found->second.second : nullptr;
}

std::vector<std::shared_ptr<TrackedCommand>> CommandTracker::unstored_on(const Screen& screen) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::shared_ptr<TrackedCommand>> commands;
    for (const auto& [id, entry] : unstored_) {
        if (entry.first == screen.id()) {
            commands.push_back(entry.second);
        }
    }
    return commands;
}

std::vector<std::string> CommandTracker::running_on(const Screen& screen) {
    std::vector<std::string> ids;
    for (const std::shared_ptr<TrackedCommand>& command : unstored_on(screen)) {
        if (const std::scoped_lock lock(command->mutex); !command->row.ended_at) {
            ids.push_back(command->row.id);
        }
    }
    return ids;
}

std::shared_ptr<TrackedCommand> CommandTracker::find(const Screen& screen, const std::string& id) {
    std::shared_ptr<TrackedCommand> command = find_unstored(id);
    if (std::optional<store::CommandRow> row = command ? std::nullopt : context_.store.commands.find(id)) {
        command = std::make_shared<TrackedCommand>();
        command->out.append({static_cast<std::uint64_t>(row->out_offset), std::exchange(row->out.bytes, {})});
        command->err.append({static_cast<std::uint64_t>(row->err_offset), std::exchange(row->err.bytes, {})});
        command->row = std::move(*row);
    }
    if (!command || command->row.screen_id != screen.id()) {
        throw Error(Code::NotFound,
                    "This screen has no command with that id. Ended commands are kept for 24 hours.");
    }
    return command;
}

CommandView CommandTracker::start(const Pass& pass, machine::CommandSpec spec, WithSecrets with_secrets,
                                  const CommandQuery& query) {
    Screen& screen = pass.screen();
    if (running_on(screen).size() >= max_running) {
        throw Error(
            Code::RateLimited,
            fmt::format("{} commands are running on this screen. Wait for one, or kill one.", max_running))
            .retry_after(1s);
    }
    keep_paste_from_keys(pass);
    const SecretValues secrets = with_secrets == WithSecrets::Yes ? secrets_.hand_to(screen) : SecretValues();
    spec.env.insert(secrets.begin(), secrets.end());
    const std::string text =
        clip(masked_if_whole(fmt::format("{}{}", spec.command, fmt::join(spec.argv, " ")),
                             secrets_.of(screen.id())),
             200);
    const store::CommandRow row{.id = new_id("ex"),
                                .screen_id = screen.id(),
                                .incarnation = screen.incarnation(),
                                .command = history_.keeps_detail(screen) ? std::optional(text) : std::nullopt,
                                .status = std::string(name_of(CommandStatus::Running)),
                                .started_at = context_.clock.now(),
                                .interactive = spec.interactive,
                                .on_terminal = spec.terminal.has_value(),
                                .private_to = spec.terminal && pass.caller().is_person()
                                                  ? std::optional(pass.caller().actor.id)
                                                  : std::nullopt};
    const std::string first_input = spec.interactive ? std::exchange(spec.input, {}) : "";
    context_.store.commands.put(row);
    track(row, secrets);
    const std::shared_ptr<TrackedCommand> command = find(screen, row.id);
    try {
        // If the call has been interrupted, lose() may have missed this command, so do not start it.
        pass.check();
        machine::Commands& commands = pass.machine().commands();
        commands.start(row.id, spec, watcher(screen, commands, row.id), pass.budget());
    } catch (const Error& error) {
        if (error.may_have_applied()) {
            throw error.with("exec_id", row.id);
        }
        std::unique_lock lock(mutex_);
        unstored_.erase(row.id);
        lock.unlock();
        context_.store.commands.erase(row.id);
        throw;
    }
    try {
        if (!first_input.empty()) {
            write_input(context_, pass, *command, first_input, EndInput::No);
        }
        return await_view(pass, *command, query);
    } catch (const Error& error) {
        throw error.midway().with("exec_id", row.id);
    }
}

CommandView CommandTracker::read(const Pass& pass, const std::string& id, const CommandQuery& query) {
    const std::shared_ptr<TrackedCommand> command = find(pass.screen(), id);
    command->refuse_if_hidden_from(pass.caller());
    return await_view(pass, *command, query);
}

CommandView CommandTracker::kill(const Pass& pass, const std::string& id, machine::Signal signal) {
    const std::shared_ptr<TrackedCommand> command = find(pass.screen(), id);
    if (!view_of(*command, pass.caller(), sizes_only).row.ended_at) {
        pass.machine().commands().kill(id, signal, pass.budget());
    }
    // Wait briefly. Most programs exit at once, and the reply can then report the exit.
    return await_view(pass, *command, {.wait = 1s});
}

std::vector<CommandView> CommandTracker::list_running(const Pass& pass) {
    std::vector<CommandView> views;
    for (const std::shared_ptr<TrackedCommand>& command : unstored_on(pass.screen())) {
        if (CommandView seen = view_of(*command, pass.caller(), sizes_only); !seen.row.ended_at) {
            views.push_back(std::move(seen));
        }
    }
    std::ranges::sort(views, std::greater(), [](const CommandView& seen) { return seen.row.started_at; });
    return views;
}

// The captured references are safe: the screen outlives its machine, which outlives its watchers.
machine::Commands::Watcher CommandTracker::watcher(Screen& screen, machine::Commands& commands,
                                                   const std::string& id) {
    return [this, &screen, &commands, id](const machine::CommandUpdate& update) {
        const bool stored = apply(screen, id, update);
        screen.changes.notify();
        if (stored) {
            commands.forget(id);
        } else if (const std::shared_ptr<TrackedCommand> command = find_unstored(id)) {
            const std::scoped_lock lock(command->mutex);
            command->pace_output(commands);
        }
    };
}

bool CommandTracker::apply(const Screen& screen, const std::string& id,
                           const machine::CommandUpdate& update) {
    // Fetch the secrets anew each time, since a command can print one that was set after it began.
    Mask secrets = secrets_.of(screen.id());
    const std::shared_ptr<TrackedCommand> command = find_unstored(id);
    if (!command) {
        return true;
    }
    std::unique_lock lock(command->mutex);
    if (command->row.ended_at) {
        return false;
    }
    const bool ended = update.status != CommandStatus::Running;
    for (const auto& [name, value] : command->given) {
        secrets.add(name, value);
    }
    const auto typed =
        command->row.on_terminal ? std::optional<std::string_view>(command->typed_line) : std::nullopt;
    command->out.append(command->out_mask.pass(secrets, update.out, ended, typed));
    command->err.append(command->err_mask.pass(secrets, update.err, ended));
    for (const Follower* follower : command->followers) {
        follower->wakeup.wake();
    }
    if (!ended) {
        return false;
    }
    record_end(command->row, update, context_.clock.now());
    store::CommandRow row = row_with_output(*command);
    lock.unlock();

    try {
        context_.store.commands.put(std::move(row));
    } catch (const std::exception& error) {
        spdlog::error("Cannot store the result of {}, so it stays in memory: {}", id, error.what());
        return false;
    }
    const std::scoped_lock untrack(mutex_);
    unstored_.erase(id);
    return true;
}

void CommandTracker::follow(Screen& screen, machine::Machine& machine) {
    for (const std::string& id : running_on(screen)) {
        machine.commands().follow(id, watcher(screen, machine.commands(), id));
    }
}

void CommandTracker::lose(Screen& screen) {
    for (const std::string& id : running_on(screen)) {
        apply(screen, id, {.status = CommandStatus::Lost});
    }
    screen.changes.notify();
}

}  // namespace screenhost::screens
