#include "cli/client/streams/tunnel.hpp"

#include <atomic>
#include <thread>

#include <fcntl.h>
#include <sys/socket.h>

#include "cli/client/streams/local_io.hpp"
#include "common/error.hpp"
#include "common/scope_guard.hpp"

namespace screenhost::cli {
namespace {

void end_output(int output) {
    // A pipe's reader sees the end only when we close it. /dev/null keeps the descriptor's number in use.
    if (::shutdown(output, SHUT_WR) != 0 && errno == ENOTSOCK) {
        ::dup2(open_file("/dev/null", O_WRONLY).get(), output);
    }
}

}  // namespace

bool relay_tunnel(WebSocket& tunnel, int input, int output) {
    LocalInput source(input);
    std::atomic<bool> has_input_failed = false;
    const std::jthread sender([&](const std::stop_token& stop) {
        try {
            while (std::optional<std::string> piece = source.read(stop)) {
                // An empty message ends our direction.
                const bool is_last = piece->empty();
                tunnel.send({std::move(*piece)});
                if (is_last || !tunnel.await_room()) {
                    return;
                }
            }
        } catch (const Error&) {
            has_input_failed = true;
            tunnel.close();
        }
    });
    const ScopeGuard release_sender([&] { tunnel.abort(); });
    while (const std::optional<WebSocket::Message> message = tunnel.receive()) {
        if (message->bytes.empty()) {
            end_output(output);
        } else if (!write_output(output, message->bytes)) {
            return false;
        }
    }
    if (const WebSocket::Ending ending = tunnel.ending();
        ending.code != WebSocket::Ending::normal && !has_input_failed) {
        throw std::runtime_error(ending.reason.empty() ? "The server closed the tunnel." : ending.reason);
    }
    return !has_input_failed;
}

}  // namespace screenhost::cli
