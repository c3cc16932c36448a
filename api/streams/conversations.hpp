#pragma once

#include "api/streams/conversation.hpp"
#include "screens/commands/command_stream.hpp"
#include "screens/live/view.hpp"

// The kinds of Conversation. Each is in a file of its own.
namespace screenhost::api {

/// Carries a live view, as docs/live-view.md describes.
std::shared_ptr<Conversation> converse_as_view(std::shared_ptr<screens::View> view);

enum class HalfClose { No, Yes };

/// Carries one TCP connection, as docs/ports.md describes.
std::shared_ptr<Conversation> converse_as_tunnel(std::unique_ptr<screens::GuestStream> guest,
                                                 HalfClose half_close);

/// Carries a command's input and output, as docs/terminals.md describes.
std::shared_ptr<Conversation> converse_with_command(std::unique_ptr<screens::CommandStream> stream,
                                                    std::uint64_t out_from, std::string request_id);

}  // namespace screenhost::api
