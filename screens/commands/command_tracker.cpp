#include "screens/commands/command_tracker.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"
#include "common/text.hpp"
#include "screens/live/control.hpp"

namespace screenhost::screens {

using machine::CommandStatus;

namespace {

/// The memory to reserve for each byte of output. JSON can escape a byte as six, and the reply is copied.
constexpr std::size_t memory_per_output_byte = 16;

const CommandQuery sizes_only{.out = {.max_bytes = 0}, .err = {.max_bytes = 0}};

}  // namespace

CommandTracker::CommandTracker(const Context& context, const History& history, const Secrets& secrets)
    : context_(context), history_(history), secrets_(secrets) {
    for (store::CommandRow& row : context.store.unfinished_commands()) {
        // Take the secrets out of the row. It is next stored when the command has ended, and needs none.
        const SecretValues given = secrets.unpack(std::exchange(row.secrets, std::nullopt));
        unstored_[row.id] = {.row = row, .given = given};
    }
}

std::vector<std::string> CommandTracker::running_on(const Screen& screen) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> ids;
    for (const auto& [id, entry] : unstored_) {
        if (entry.row.screen_id == screen.id() && !entry.row.ended_at) {
            ids.push_back(id);
        }
    }
    return ids;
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
                                .started_at = context_.clock.now()};
    context_.store.commands.put(row);
    {
        const std::scoped_lock lock(mutex_);
        unstored_[row.id] = {.row = row, .given = secrets};
    }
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
        return read(pass, row.id, query);
    } catch (const Error& error) {
        throw error.midway().with("exec_id", row.id);
    }
}

CommandView CommandTracker::read(const Pass& pass, const std::string& id, const CommandQuery& query) {
    const auto ready = [&] {
        const std::optional<CommandView> running = view_unstored(pass.screen(), id, sizes_only);
        if (!running || running->row.ended_at) {
            return true;
        }
        return query.until == Until::Output &&
               (running->out.total > query.out.from || running->err.total > query.err.from);
    };
    pass.screen().changes.wait(pass.budget().at_most(query.wait), ready);
    CommandView seen = view(pass.screen(), id, query);
    pass.reserve_memory(memory_per_output_byte * (seen.out.bytes.size() + seen.err.bytes.size()));
    return seen;
}

CommandView CommandTracker::kill(const Pass& pass, const std::string& id, machine::Signal signal) {
    if (!view(pass.screen(), id, {}).row.ended_at) {
        pass.machine().commands().kill(id, signal, pass.budget());
    }
    // Wait briefly. Most programs exit at once, and the reply can then report the exit.
    return read(pass, id, {.wait = 1s});
}

std::vector<CommandView> CommandTracker::list_running(const Pass& pass) {
    std::vector<CommandView> views;
    for (const std::string& id : running_on(pass.screen())) {
        if (const std::optional<CommandView> seen = view_unstored(pass.screen(), id, sizes_only)) {
            views.push_back(*seen);
        }
    }
    std::ranges::sort(views, std::greater(), [](const CommandView& seen) { return seen.row.started_at; });
    return views;
}

std::optional<CommandView> CommandTracker::view_unstored(const Screen& screen, const std::string& id,
                                                         const CommandQuery& query) {
    const std::scoped_lock lock(mutex_);
    const auto found = unstored_.find(id);
    if (found == unstored_.end() || found->second.row.screen_id != screen.id()) {
        return std::nullopt;
    }
    return found->second.view(query);
}

CommandView CommandTracker::view(const Screen& screen, const std::string& id, const CommandQuery& query) {
    if (std::optional<CommandView> seen = view_unstored(screen, id, query)) {
        return std::move(*seen);
    }
    std::optional<store::CommandRow> row = context_.store.commands.find(id);
    if (!row || row->screen_id != screen.id()) {
        throw Error(Code::NotFound,
                    "This screen has no command with that id. Ended commands are kept for 24 hours.");
    }
    Entry entry;
    entry.out.append({static_cast<std::uint64_t>(row->out_offset), std::exchange(row->out.bytes, {})});
    entry.err.append({static_cast<std::uint64_t>(row->err_offset), std::exchange(row->err.bytes, {})});
    entry.row = std::move(*row);
    return entry.view(query);
}

// The captured references are safe: the screen outlives its machine, which outlives its watchers.
machine::Commands::Watcher CommandTracker::watcher(Screen& screen, machine::Commands& commands,
                                                   const std::string& id) {
    return [this, &screen, &commands, id](const machine::CommandUpdate& update) {
        const bool stored = apply(screen, id, update);
        screen.changes.notify();
        if (stored) {
            commands.forget(id);
        }
    };
}

bool CommandTracker::apply(const Screen& screen, const std::string& id,
                           const machine::CommandUpdate& update) {
    // Fetch the secrets anew each time, since a command can print one that was set after it began.
    Mask secrets = secrets_.of(screen.id());
    std::unique_lock lock(mutex_);
    const auto found = unstored_.find(id);
    if (found == unstored_.end() || found->second.row.ended_at) {
        return found == unstored_.end();
    }
    Entry& entry = found->second;
    const bool ended = update.status != CommandStatus::Running;
    for (const auto& [name, value] : entry.given) {
        secrets.add(name, value);
    }
    entry.out.append(entry.out_mask.pass(secrets, update.out, ended));
    entry.err.append(entry.err_mask.pass(secrets, update.err, ended));
    if (!ended) {
        return false;
    }
    entry.row.status = name_of(update.status);
    entry.row.exit_code = update.exit_code;
    entry.row.signal = update.signal;
    entry.row.out_of_memory = update.out_of_memory;
    entry.row.ended_at = context_.clock.now();
    if (update.duration) {
        // The guest is untrusted, so its duration may not exceed the time that the host has measured.
        const Millis duration =
            std::clamp(*update.duration, 0ms, std::max(0ms, *entry.row.ended_at - entry.row.started_at));
        entry.row.duration_ms = duration.count();
        entry.row.ended_at = entry.row.started_at + duration;
    }
    store::CommandRow row = entry.row;
    machine::OutputChunk out = entry.out.kept();
    machine::OutputChunk err = entry.err.kept();
    lock.unlock();

    row.out_offset = static_cast<std::int64_t>(out.offset);
    row.err_offset = static_cast<std::int64_t>(err.offset);
    row.out.bytes = std::move(out.bytes);
    row.err.bytes = std::move(err.bytes);
    try {
        context_.store.commands.put(std::move(row));
    } catch (const std::exception& error) {
        spdlog::error("Cannot store the result of {}, so it stays in memory: {}", id, error.what());
        return false;
    }
    lock.lock();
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
