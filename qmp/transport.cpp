#include "qmp/transport.hpp"

#include <array>

#include "common/error.hpp"

namespace screenhost::qmp {

void Transport::send(const Json& message, const Budget& budget) {
    // No newline: the peer acts at the closing brace, so that must be the last byte to go out.
    send_bytes(message.dump(), budget);
}

void Transport::send_bytes(std::string_view bytes, const Budget& budget, const Fd* passed) {
    const std::size_t sent = socket_.write(bytes, budget, passed);
    if (sent == bytes.size()) {
        return;
    }
    if (sent > 0) {
        close();
    }
    throw unavailable("The VM is not reading its commands. Try again, or restart the screen.");
}

std::optional<Json> Transport::receive(const Budget& budget) {
    do {
        if (const auto line = lines_.next()) {
            try {
                return Json::parse(*line);
            } catch (const Error&) {
                throw unavailable("The VM sent a message that is not JSON. Try again.");
            }
        }
    } while (fill(budget));
    return std::nullopt;
}

bool Transport::skip_past(char marker, const Budget& budget) {
    while (!lines_.skip_past(marker)) {
        if (!fill(budget)) {
            return false;
        }
    }
    return true;
}

bool Transport::fill(const Budget& budget) {
    std::array<char, 65536> buffer;
    // A peer that never stops sending must not keep us past the deadline.
    const std::size_t size = budget.spent() ? 0 : socket_.read(buffer, budget);
    lines_.add({buffer.data(), size});
    return size > 0;
}

}  // namespace screenhost::qmp
