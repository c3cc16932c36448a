#include "machine/guest/guest_commands.hpp"

#include <array>

#include <spdlog/spdlog.h>

#include "common/chores.hpp"
#include "common/scope_guard.hpp"
#include "common/text.hpp"

namespace screenhost::machine {
namespace {

static_assert(kept_output_bytes == wire::kept_output);

constexpr std::size_t command_piece = 128 << 10;
/// How long a command has to start. This allows for a very busy guest, or a restart of its helper or qemu-ga.
constexpr auto launch_limit = 20s;
/// How long to wait before asking qemu-ga again to start the command's wrapper process, in case qemu-ga died
/// and lost the request. Repeating is safe, since only one wrapper can claim and run a command.
constexpr auto relaunch_after = 5s;

void reject_nul(const std::string& field, const std::string& text) {
    if (text.find('\0') != std::string::npos) {
        throw invalid(field, Problem::Malformed,
                      "'" + field + "' holds a NUL character. Pass such data in stdin.");
    }
}

wire::Command wire_command(const CommandSpec& spec) {
    const auto timeout = static_cast<std::uint32_t>(std::min<std::int64_t>(spec.timeout.count(), INT32_MAX));
    wire::Command command{spec.command, spec.argv, spec.cwd, {}, spec.input, timeout};
    reject_nul("command", spec.command);
    reject_nul("cwd", spec.cwd);
    for (const std::string& argument : spec.argv) {
        reject_nul("argv", argument);
    }
    for (const auto& [name, value] : spec.env) {
        reject_nul("env", name + value);
        command.env.push_back({name, value});
    }
    return command;
}

wire::TerminalSize wire_size(Size size) {
    return {static_cast<std::uint16_t>(size.width), static_cast<std::uint16_t>(size.height)};
}

/// Returns the output past `position`, and advances it. A guest may resend output, or give any offset at all.
OutputChunk take_fresh(wire::Output output, std::uint64_t& position) {
    constexpr std::uint64_t longest_stream = std::uint64_t{1} << 53;
    if (output.offset > longest_stream || output.offset + output.bytes.size() <= position) {
        return {position, {}};
    }
    const std::uint64_t start = std::max(output.offset, position);
    output.bytes.erase(0, start - output.offset);
    position = start + output.bytes.size();
    return {start, std::move(output.bytes)};
}

CommandStatus status_after(wire::Ending ending) {
    static const std::map<wire::Ending, CommandStatus> statuses{
        {wire::Ending::Exited, CommandStatus::Exited},
        {wire::Ending::Killed, CommandStatus::Killed},
        {wire::Ending::TimedOut, CommandStatus::TimedOut}};
    return statuses.contains(ending) ? statuses.at(ending) : CommandStatus::Lost;
}

CommandUpdate update_from(wire::CommandNews news, wire::FollowCommand& position) {
    CommandUpdate update{take_fresh(std::move(news.out), position.out_from),
                         take_fresh(std::move(news.err), position.err_from)};
    if (news.end) {
        update.status = status_after(news.end->ending);
        update.exit_code = news.end->exit_code;
        if (news.end->signal) {
            update.signal = clip(valid_utf8(*news.end->signal), 16);
        }
        if (news.end->duration_ms) {
            update.duration = Millis(std::min<std::uint64_t>(*news.end->duration_ms, std::uint64_t{1} << 40));
        }
    }
    return update;
}

}  // namespace

GuestCommands::GuestCommands(Link& link, GuestChannels& channels, Launcher launcher)
    : link_(link),
      channels_(channels),
      launcher_(std::move(launcher)),
      delivery_thread_(
          keep_running("deliver commands' output", [this](const std::stop_token& stop) { deliver(stop); })),
      listening_(link.listen({[this](bool open) { on_session(open); },
                              [this](const wire::Frame& event) { on_event(event); }})) {}

void GuestCommands::start(const std::string& id, const CommandSpec& spec, Watcher watcher,
                          const Budget& budget) {
    const std::string encoded = wire::encode(wire_command(spec));
    const auto command = std::make_shared<Followed>(Followed{std::move(watcher), {.id = id}, true});
    {
        const std::lock_guard lock(mutex_);
        followed_[id] = command;
    }
    ScopeGuard drop([&] { forget(id); });

    // Keep a quarter of the budget back, to withdraw the command if it fails to start.
    const Budget attempt = budget.at_most(std::min<Millis>(launch_limit, budget.left() * 3 / 4));
    const wire::Session session = link_.await_session(attempt);
    if (spec.interactive) {
        const wire::PrepareInput request{
            id, spec.terminal ? std::optional(wire_size(*spec.terminal)) : std::nullopt};
        harmless([&] { return link_.begin(request, session).get<wire::Done>(attempt); });
    }
    const wire::Prepared prepared = prepare(id, encoded, session, attempt);
    if (const std::optional<Error> failure = launch(prepared, *command, session, attempt)) {
        std::optional<wire::Withdrawal> withdrawal;
        try {
            withdrawal =
                link_.call(wire::WithdrawCommand{id, prepared.boot_id}, with_grace_if_stopped(budget));
        } catch (const Error& error) {
            spdlog::debug("Cannot withdraw {}: {}", id, error.what());
        }
        if (withdrawal && withdrawal->in_time) {
            throw Error(*failure);
        }
        drop.dismiss();
        const std::lock_guard lock(mutex_);
        if (std::exchange(command->starting, false)) {
            link_.post(command->position);
            if (!withdrawal) {
                throw Error(
                    Code::OutcomeUnknown,
                    "The guest did not say whether the command started. Read its status to find out.");
            }
        }
    }
    drop.dismiss();
}

wire::Prepared GuestCommands::prepare(const std::string& id, const std::string& command,
                                      wire::Session session, const Budget& budget) {
    wire::Prepared prepared;
    for (std::size_t at = 0; at < command.size(); at += command_piece) {
        prepared = harmless([&] {
            return link_.begin(wire::PrepareCommand{id, command.substr(at, command_piece)}, session)
                .get<wire::Prepared>(budget);
        });
    }
    if (prepared.wrapper.empty()) {
        throw unavailable("The guest's helper sent a malformed reply. Restart the screen.");
    }
    return prepared;
}

std::optional<Error> GuestCommands::launch(const wire::Prepared& prepared, const Followed& command,
                                           wire::Session session, const Budget& budget) {
    Error failure =
        unavailable("The guest did not start the command in time. Try again, or restart the screen.");
    while (!budget.spent()) {
        Budget round = budget.at_most(relaunch_after);
        try {
            launcher_(prepared.wrapper, round);
        } catch (const Error& error) {
            failure = unavailable(error.what());
            round = round.at_most(1s);
        }
        std::unique_lock lock(mutex_);
        if (round.wait(claimed_, lock, [&] { return !command.starting || link_.session() != session; })) {
            return command.starting
                       ? std::optional(unavailable("The helper in the guest has restarted. Try again."))
                       : std::nullopt;
        }
    }
    return failure;
}

void GuestCommands::follow(const std::string& id, Watcher watcher) {
    const std::lock_guard lock(mutex_);
    followed_[id] = std::make_shared<Followed>(Followed{std::move(watcher), {.id = id}});
    link_.post(wire::FollowCommand{.id = id});
}

void GuestCommands::kill(const std::string& id, Signal signal, const Budget& budget) {
    constexpr std::array on_wire{wire::Signal::Term, wire::Signal::Int, wire::Signal::Kill};
    link_.perform(wire::KillCommand{id, on_wire.at(static_cast<std::size_t>(signal))}, budget);
}

std::unique_ptr<Channel> GuestCommands::open_input(const std::string& id, const Budget& budget) {
    return channels_.open(wire::OpenCommandInput{.id = id}, budget);
}

void GuestCommands::close_input(const std::string& id, const Budget& budget) {
    link_.perform(wire::CloseCommandInput{id}, budget);
}

void GuestCommands::resize(const std::string& id, Size terminal, const Budget& budget) {
    link_.perform(wire::ResizeTerminal{id, wire_size(terminal)}, budget);
}

void GuestCommands::pause_output(const std::string& id, bool paused) {
    const std::lock_guard lock(mutex_);
    if (const auto entry = followed_.find(id); entry != followed_.end()) {
        Followed& command = *entry->second;
        command.paused = paused;
        if (!paused && std::exchange(command.is_unrequested, false)) {
            link_.post(command.position);
        }
    }
}

void GuestCommands::forget(const std::string& id) {
    // The watcher's destructor could do anything, so `entry` is destroyed after the lock is released.
    decltype(followed_)::node_type entry;
    const std::lock_guard lock(mutex_);
    entry = followed_.extract(id);
    if (entry) {
        entry.mapped()->ended = true;
    }
    // If the link is down, retry later. But the guest drops an unstarted command when the session ends.
    if (!link_.post(wire::ForgetCommand{id}) && !(entry && entry.mapped()->starting)) {
        to_forget_.push_back(id);
    }
}

void GuestCommands::on_session(bool open) {
    const std::lock_guard lock(mutex_);
    claimed_.notify_all();
    if (!open) {
        return;
    }
    std::erase_if(to_forget_, [this](const std::string& id) { return link_.post(wire::ForgetCommand{id}); });
    for (const auto& [id, command] : followed_) {
        if (!command->starting && !command->ended) {
            link_.post(command->position);
        }
    }
}

void GuestCommands::on_event(const wire::Frame& event) {
    if (event.is<wire::MemoryRanOut>()) {
        const std::string id = event.as<wire::MemoryRanOut>().id;
        const std::lock_guard lock(mutex_);
        if (const auto entry = followed_.find(id); entry != followed_.end()) {
            entry->second->out_of_memory = true;
        }
        return;
    }
    std::optional<wire::CommandNews> news;
    if (event.is<wire::CommandNews>()) {
        news = event.as<wire::CommandNews>();
    } else if (!event.is<wire::CommandClaimed>()) {
        return;
    }
    const std::string id = news ? news->id : event.as<wire::CommandClaimed>().id;
    const std::lock_guard lock(mutex_);
    const auto entry = followed_.find(id);
    if (entry == followed_.end()) {
        return;
    }
    Followed& command = *entry->second;
    if (std::exchange(command.starting, false)) {
        claimed_.notify_all();
    }
    if (news && !command.news) {
        command.news = std::move(news);
        with_news_.push_back(entry->second);
        has_news_.notify_one();
    }
}

void GuestCommands::deliver(const std::stop_token& stop) {
    for (;;) {
        std::shared_ptr<Followed> command;
        std::unique_lock lock(mutex_);
        if (!has_news_.wait(lock, stop, [this] { return !with_news_.empty(); }) || stop.stop_requested()) {
            return;
        }
        command = std::move(with_news_.front());
        with_news_.pop_front();
        CommandUpdate update = update_from(*std::exchange(command->news, std::nullopt), command->position);
        if (command->ended) {
            continue;
        }
        command->ended = update.status != CommandStatus::Running;
        update.out_of_memory = command->ended && command->out_of_memory;
        const bool is_news = command->ended || !update.out.bytes.empty() || !update.err.bytes.empty();
        lock.unlock();
        if (is_news) {
            best_effort("record a command's output", [&] { command->watcher(update); });
        }
        lock.lock();
        command->is_unrequested = !command->ended && command->paused;
        if (command->is_unrequested) {
            link_.post(wire::AwaitCommandStop{command->position.id});
        } else if (!command->ended) {
            link_.post(command->position);
        }
    }
}

}  // namespace screenhost::machine
