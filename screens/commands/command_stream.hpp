#pragma once

#include "screens/commands/tracked_command.hpp"
#include "screens/streams/guest_stream.hpp"

namespace screenhost::screens {

/// A caller's attachment to a command, whatever the protocol is. Its output goes on during a hold. Its input
/// has a GuestStream, which is opened at the first input, and again after each interruption.
class CommandStream {
public:
    /// Throws if the command is hidden from the caller.
    CommandStream(const Context& context, Gate& gate, const Pass& call,
                  std::shared_ptr<TrackedCommand> command, std::uint64_t out_from, std::uint64_t err_from);
    CommandStream(const CommandStream&) = delete;
    ~CommandStream();

    /// Why the stream must end before the command has, if it must.
    std::optional<Error> interruption() const { return pass_.interruption(); }

    struct Output {
        bool is_stderr = false;
        machine::OutputChunk chunk;
    };

    /// Returns the next output, or the command's row once it has ended and all its output has been returned.
    std::variant<std::monostate, Output, store::CommandRow> next();

    /// Whether the input that has been given so far is on its way, so that more can be given.
    bool wants_input() const { return unsent_.empty() && !is_ending_input_; }
    void type(std::string_view bytes) { unsent_.append(bytes); }
    void end_input();
    /// Returns true once, when the command has been given all input up to end_input().
    bool take_input_ended() { return std::exchange(has_ended_input_, false); }
    // The next two functions throw if they have dropped input. The stream can still be used.
    void resize(Size terminal);
    /// Sends the input that can go without waiting. Call this whenever a wait has ended, before next().
    void advance();
    /// Lets the command take the input that is on its way. Call this when the caller has left.
    void flush_input();

    /// Returns what to poll(2) for, or nothing if advance() has work to do now.
    std::optional<std::vector<pollfd>> prepare_wait();

private:
    Pass admit_input();
    void send_input();

    const Context& context_;
    Gate& gate_;
    const Pass pass_;
    const std::shared_ptr<TrackedCommand> command_;
    Follower follower_;
    const std::stop_callback<std::function<void()>> on_interruption_;
    bool stderr_is_next_ = false;

    std::optional<GuestStream> input_;
    std::string unsent_;
    bool is_ending_input_ = false;
    bool has_ended_input_ = false;
    /// Why some input for a command with no terminal was dropped. All later input is then refused too.
    std::optional<Error> gap_in_pipe_;
};

}  // namespace screenhost::screens
