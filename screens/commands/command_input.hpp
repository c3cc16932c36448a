#pragma once

#include "screens/access/gate.hpp"
#include "screens/commands/tracked_command.hpp"

// Sends input to interactive commands.
namespace screenhost::screens {

/// Ctrl+D, which ends the input on a terminal.
constexpr char end_of_terminal_input = '\x04';

/// Throws unless the caller may send the command input now, and otherwise opens a channel for that.
std::unique_ptr<machine::Channel> open_input(const Context& context, const Pass& pass,
                                             TrackedCommand& command);
/// Call this with each piece of input, before it is sent.
void note_input(const Context& context, const Pass& pass, TrackedCommand& command, std::string_view bytes);
/// Ends the input of a command that has no terminal.
void close_input(const Pass& pass, TrackedCommand& command);

enum class EndInput { No, Yes };

/// Returns once the command's input has taken all the bytes. Otherwise the error says how many it has taken.
void write_input(const Context& context, const Pass& pass, TrackedCommand& command, std::string bytes,
                 EndInput end);

}  // namespace screenhost::screens
