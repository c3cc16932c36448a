#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace screenhost::screens {

/// Reads a DevTools WebSocket as it passes, to tell when it changes what the screen shows. The bytes are only
/// looked at, in pieces of any size and in constant memory. The connection must not use compression.
class DevToolsInput {
public:
    /// Returns whether the client's bytes have a command that sends input or navigates.
    bool in_commands(std::string_view bytes);
    /// Returns whether the browser's bytes have the first answer since such a command, by when it has usually
    /// taken effect, or say that a tab has navigated.
    bool in_answers(std::string_view bytes);

private:
    /// Takes one byte of a frame's header.
    void read_header(char byte);

    std::string header_;
    std::uint64_t payload_left_ = 0;
    std::array<char, 4> mask_{};
    std::size_t unmasked_ = 0;
    // The last bytes of each direction, since a name can be split between two pieces.
    std::string commands_;
    std::string answers_;
    bool awaits_answer_ = false;
};

}  // namespace screenhost::screens
