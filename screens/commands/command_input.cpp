#include "screens/commands/command_input.hpp"

#include "guest/wire/commands.hpp"
#include "machine/stopped_calls.hpp"
#include "screens/live/control.hpp"

namespace screenhost::screens {
namespace {

constexpr std::size_t longest_typed_line = 1024;

}  // namespace

std::unique_ptr<machine::Channel> open_input(const Context& context, const Pass& pass,
                                             TrackedCommand& command) {
    command.refuse_if_hidden_from(pass.caller());
    keep_paste_from_keys(pass);
    std::unique_lock lock(command.mutex);
    if (!command.row.interactive) {
        throw Error(Code::InvalidArgument,
                    "This command takes no input. Start it with 'tty' or 'stdin_open'.");
    }
    if (command.row.ended_at || command.input_is_closed) {
        throw Error(Code::InvalidArgument, wire::input_is_closed().what());
    }
    // Store this first, so that a later server does not store the echo either.
    if (pass.caller().is_person() && !command.row.person_typed) {
        store::CommandRow row = command.row;
        row.person_typed = true;
        context.store.commands.put(std::move(row));
        command.row.person_typed = true;
    }
    lock.unlock();
    return pass.machine().commands().open_input(command.row.id, pass.budget());
}

void note_input(const Context& context, const Pass& pass, TrackedCommand& command, std::string_view bytes) {
    if (pass.caller().is_person()) {
        keep_control(context, pass.screen(), pass.caller().actor);
    }
    if (command.row.on_terminal) {
        const std::scoped_lock lock(command.mutex);
        std::string& line = command.typed_line.append(bytes);
        line.erase(0, line.find_last_of("\r\n") + 1);
        line.erase(0, line.size() - std::min(line.size(), longest_typed_line));
    }
}

void close_input(const Pass& pass, TrackedCommand& command) {
    pass.machine().commands().close_input(command.row.id, pass.budget());
    const std::scoped_lock lock(command.mutex);
    command.input_is_closed = true;
}

void write_input(const Context& context, const Pass& pass, TrackedCommand& command, std::string bytes,
                 EndInput end) {
    const auto wanted = static_cast<std::uint64_t>(bytes.size());
    if (end == EndInput::Yes && command.row.on_terminal) {
        bytes += end_of_terminal_input;
    }
    const std::unique_ptr<machine::Channel> input = open_input(context, pass, command);
    try {
        const std::stop_callback on_stop(pass.budget().stop_token(), [&] { input->abort(); });
        // Leave time to learn how much has gone in.
        const Budget budget(pass.budget().deadline() - machine::stopped_call_limit,
                            pass.budget().stop_token());
        note_input(context, pass, command, bytes);
        input->send_all(bytes, budget);
        input->flush(budget);
        if (end == EndInput::Yes && !command.row.on_terminal) {
            close_input(pass, command);
        }
    } catch (const Error& failure) {
        const Error error = pass.interruption().value_or(failure);
        const std::optional<std::uint64_t> written = input->close(Budget(machine::stopped_call_limit));
        if (!written) {
            throw error.midway();
        }
        const Error counted =
            error.with("written_bytes", static_cast<std::int64_t>(std::min(*written, wanted)));
        throw *written > 0 ? counted.midway() : counted;
    }
}

}  // namespace screenhost::screens
