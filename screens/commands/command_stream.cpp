#include "screens/commands/command_stream.hpp"

#include "screens/commands/command_input.hpp"

namespace screenhost::screens {
namespace {

constexpr std::size_t output_piece_bytes = 64 << 10;
constexpr Seconds resize_limit{5};
constexpr Seconds last_input_limit{10};

}  // namespace

CommandStream::CommandStream(const Context& context, Gate& gate, const Pass& call,
                             std::shared_ptr<TrackedCommand> command, std::uint64_t out_from,
                             std::uint64_t err_from)
    : context_(context),
      gate_(gate),
      pass_(gate.admit_stream(call.caller(), {Permission::Exec, Target::Records, InHold::Allowed},
                              call.screen().id())),
      command_(std::move(command)),
      follower_{out_from, err_from},
      on_interruption_(pass_.budget().stop_token(), [this] { follower_.wakeup.wake(); }) {
    command_->refuse_if_hidden_from(pass_.caller());
    const std::scoped_lock lock(command_->mutex);
    command_->followers.push_back(&follower_);
}

CommandStream::~CommandStream() {
    const std::shared_ptr<machine::Machine> machine = pass_.screen().machine();
    const std::scoped_lock lock(command_->mutex);
    command_->followers.remove(&follower_);
    if (machine) {
        command_->pace_output(machine->commands());
    }
}

std::variant<std::monostate, CommandStream::Output, store::CommandRow> CommandStream::next() {
    const std::shared_ptr<machine::Machine> machine = pass_.screen().machine();
    const std::scoped_lock lock(command_->mutex);
    // The two streams take turns, so that a flood on one does not hold up the other.
    for (const bool is_stderr : {stderr_is_next_, !stderr_is_next_}) {
        const OutputTail& tail = is_stderr ? command_->err : command_->out;
        std::uint64_t& from = is_stderr ? follower_.err_from : follower_.out_from;
        if (from < tail.end()) {
            machine::OutputChunk chunk = tail.bytes_from(from, output_piece_bytes);
            from = chunk.offset + chunk.bytes.size();
            stderr_is_next_ = !is_stderr;
            if (machine) {
                command_->pace_output(machine->commands());
            }
            return Output{is_stderr, std::move(chunk)};
        }
    }
    if (command_->row.ended_at) {
        return command_->row;
    }
    return {};
}

Pass CommandStream::admit_input() {
    return gate_.admit_stream(pass_.caller(), {Permission::Exec, Target::Desktop}, pass_.screen().id());
}

void CommandStream::end_input() {
    if (command_->row.on_terminal) {
        unsent_ += end_of_terminal_input;
    }
    is_ending_input_ = true;
}

void CommandStream::resize(Size terminal) {
    if (!command_->row.on_terminal) {
        throw Error(Code::InvalidArgument, "This command has no terminal to resize. Start it with 'tty'.");
    }
    if (const std::scoped_lock lock(command_->mutex); command_->row.ended_at) {
        return;
    }
    const Pass pass = admit_input();
    pass.machine().commands().resize(command_->row.id, terminal, pass.step(resize_limit));
}

void CommandStream::advance() {
    follower_.wakeup.clear();
    try {
        send_input();
    } catch (const Error& error) {
        const bool lost_none = wants_input() && input_ && input_->close();
        input_.reset();
        unsent_.clear();
        is_ending_input_ = false;
        if (!lost_none) {
            // A program would take the rest of a pipe's input for the whole. Someone at a terminal sees the
            // gap.
            gap_in_pipe_ = command_->row.on_terminal ? std::nullopt : std::optional(error);
            throw;
        }
    }
}

void CommandStream::send_input() {
    if (!input_ && wants_input()) {
        return;
    }
    if (gap_in_pipe_) {
        throw Error(*gap_in_pipe_);
    }
    if (!input_) {
        Pass pass = admit_input();
        std::unique_ptr<machine::Channel> channel = open_input(context_, pass, *command_);
        input_.emplace(std::move(pass), std::move(channel));
    }
    if (!unsent_.empty()) {
        note_input(context_, input_->pass(), *command_, unsent_);
        unsent_.erase(0, input_->send(unsent_));
    }
    if (is_ending_input_ && unsent_.empty()) {
        input_->finish();
    }
    // The guest sends nothing but its end, once it has passed everything on.
    if (const std::optional<std::string_view> bytes = input_->receive(); bytes && bytes->empty()) {
        input_.reset();
        if (std::exchange(is_ending_input_, false)) {
            if (!command_->row.on_terminal) {
                close_input(admit_input(), *command_);
            }
            has_ended_input_ = true;
        }
    }
}

void CommandStream::flush_input() {
    if (input_) {
        input_->flush(last_input_limit);
    }
}

std::optional<std::vector<pollfd>> CommandStream::prepare_wait() {
    // advance() may have cleared the wake-up of an interruption.
    if (pass_.interruption()) {
        return std::nullopt;
    }
    std::vector<pollfd> watched{follower_.wakeup.watched()};
    if (!input_) {
        return wants_input() ? std::optional(watched) : std::nullopt;
    }
    try {
        if (const std::optional<pollfd> wait =
                input_->prepare_wait({.receive = true, .send = !unsent_.empty()})) {
            watched.push_back(*wait);
            return watched;
        }
        return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;  // advance() meets the same error, and deals with it.
    }
}

}  // namespace screenhost::screens
