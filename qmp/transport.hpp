#pragma once

#include "common/json.hpp"
#include "qmp/lines.hpp"
#include "qmp/socket.hpp"

namespace screenhost::qmp {

/// JSON messages, one a line, as QMP and qemu-ga speak them. One thread may receive while another
/// sends. A broken connection, or a message that is too long or no JSON, throws SCREEN_UNAVAILABLE.
class Transport {
public:
    Transport(const std::filesystem::path& path, std::size_t max_message_bytes)
        : socket_(path), lines_(max_message_bytes) {}

    /// When this throws, the peer has no whole message; half of one closes the connection.
    void send(const Json& message, const Budget& budget);
    void send_bytes(std::string_view bytes, const Budget& budget, const Fd* passed = nullptr);
    /// Nothing if the budget ran out.
    std::optional<Json> receive(const Budget& budget);
    /// Drops what arrives, up to and including `marker`; false if the budget ran out.
    bool skip_past(char marker, const Budget& budget);
    /// For any thread.
    void close() { socket_.close(); }

private:
    bool fill(const Budget& budget);

    Socket socket_;
    Lines lines_;
};

}  // namespace screenhost::qmp
