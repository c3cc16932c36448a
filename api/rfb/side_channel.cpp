#include "api/rfb/side_channel.hpp"

#include "common/text.hpp"

namespace screenhost::api::rfb {
namespace {

constexpr std::size_t max_command_bytes = 64;
constexpr std::size_t max_paste_bytes = max_command_bytes + 4 * machine::max_clipboard_characters;

Error bad_message() {
    return {Code::InvalidArgument, "A text message is unknown, malformed or too long."};
}

/// Parses "paste N [plain]". N is the number of the newest copy in the guest that this text supersedes.
screens::LivePaste read_paste(const std::vector<std::string>& words, std::string_view text) {
    const std::int64_t outdates = words.size() > 1 ? parse_int(words[1]).value_or(-1) : -1;
    const bool plain = words.size() == 3 && words[2] == "plain";
    if (outdates < 0 || (words.size() > 2 && !plain) ||
        count_characters(text) > machine::max_clipboard_characters) {
        throw bad_message();
    }
    screens::LivePaste paste{std::string(text), static_cast<std::uint64_t>(outdates), plain};
    std::erase(paste.text, '\0');
    return paste;
}

}  // namespace

void SideChannel::receive(std::string_view piece, bool is_last) {
    incoming_ += piece;
    if (incoming_.size() > (view_.is_interactive() ? max_paste_bytes : max_command_bytes)) {
        throw bad_message();
    }
    if (is_last) {
        in_use_ = true;
        handle(std::exchange(incoming_, {}));
    }
}

void SideChannel::handle(std::string_view message) {
    const std::string_view line = message.substr(0, std::min(message.find('\n'), max_command_bytes));
    if (message == "active") {
        view_.keep_control();
    } else if (message == "flush") {
        say("flushed " + std::to_string(++flushes_));
    } else if (line.starts_with("paste ") && message.substr(line.size()).starts_with('\n')) {
        view_.send(read_paste(split(line, ' '), message.substr(line.size() + 1)));
    } else if (message != "beat") {
        throw bad_message();
    }
}

// The server sends a heartbeat only if it has heard from the client since the last one, so the client notices
// a connection that is dead in either direction. The exception is while the guest is far behind with input:
// the server then reads nothing from the client, so it sends heartbeats regardless.
void SideChannel::beat() {
    if (std::exchange(heard_, false) || !view_.wants_input()) {
        say("beat");
    }
}

void SideChannel::follow_view() {
    const screens::InputStatus status = view_.take_input_status();
    if (status.copy) {
        say("copied " + std::to_string(*status.copy));
    }
    if (status.lost) {
        say("lost");
    }
}

// A message replaces any queued one of the same kind, so the queue stays small if the client never reads.
void SideChannel::say(const std::string& message) {
    if (in_use_) {
        std::erase_if(outgoing_, [kind = message.substr(0, message.find(' '))](const std::string& waiting) {
            return waiting.starts_with(kind);
        });
        outgoing_.push_back(message);
    }
}

std::string SideChannel::output() {
    std::string message;
    if (!outgoing_.empty()) {
        message = std::move(outgoing_.front());
        outgoing_.pop_front();
    }
    return message;
}

}  // namespace screenhost::api::rfb
