#include "screens/streams/devtools_input.hpp"

#include <algorithm>
#include <utility>

namespace screenhost::screens {
namespace {

/// The starts of the commands' names. Scripts are left out: Playwright does all its reading through them too.
constexpr std::array<std::string_view, 17> input_commands{
    "\"Input.",
    "\"Page.navigate",
    "\"Page.reload",
    "\"Page.close",
    "\"Page.bringToFront",
    "\"Page.handleJavaScriptDialog",
    "\"Page.setDocumentContent",
    "\"Target.createTarget",
    "\"Target.closeTarget",
    "\"Target.activateTarget",
    "\"Target.disposeBrowserContext",
    "\"DOM.focus",
    "\"DOM.scrollIntoViewIfNeeded",
    "\"DOM.setFileInputFiles",
    "\"Emulation.setDeviceMetricsOverride",
    "\"Browser.setWindowBounds",
    "\"Browser.close",
};

constexpr std::string_view answer_start = R"({"id":)";
// In this event, a frame inside a page has "parentId" after its id, and a tab's own frame has "loaderId".
constexpr std::string_view navigation_start = R"({"method":"Page.frameNavigated","params":{"frame":{"id":")";
constexpr std::size_t frame_id_length = 32;
constexpr std::string_view after_tab_id = R"(","loaderId")";

constexpr std::size_t kept_bytes = navigation_start.size() + frame_id_length + after_tab_id.size();

/// Returns where a match must begin to end beyond the `old` bytes, which have been searched before.
std::size_t first_new_start(std::size_t old, std::size_t length) {
    return old - std::min(old, length - 1);
}

bool has_new(std::string_view text, std::size_t old, std::string_view wanted) {
    return text.find(wanted, first_new_start(old, wanted.size())) != std::string_view::npos;
}

bool has_new_navigation(std::string_view text, std::size_t old) {
    for (std::size_t at = text.find(navigation_start, first_new_start(old, kept_bytes));
         at != std::string_view::npos; at = text.find(navigation_start, at + 1)) {
        if (const std::string_view event = text.substr(at, kept_bytes);
            event.size() == kept_bytes && event.ends_with(after_tab_id)) {
            return true;
        }
    }
    return false;
}

void keep_end(std::string& text) {
    text.erase(0, text.size() - std::min(text.size(), kept_bytes));
}

}  // namespace

// RFC 6455, section 5.2. A WebSocket library cannot do this: it would have to be one end of the connection.
void DevToolsInput::read_header(char byte) {
    header_ += byte;
    if (header_.size() < 2) {
        return;
    }
    const auto short_length = static_cast<std::uint8_t>(header_[1] & 0x7F);
    const std::size_t length_bytes = short_length < 126 ? 0 : 2 << (2 * (short_length - 126));
    const std::size_t mask_bytes = (header_[1] & 0x80) != 0 ? mask_.size() : 0;
    if (header_.size() < 2 + length_bytes + mask_bytes) {
        return;
    }
    payload_left_ = length_bytes == 0 ? short_length : 0;
    for (const char part : header_.substr(2, length_bytes)) {
        payload_left_ = payload_left_ << 8 | static_cast<std::uint8_t>(part);
    }
    mask_ = {};
    header_.copy(mask_.data(), mask_bytes, 2 + length_bytes);
    unmasked_ = 0;
    header_.clear();
}

bool DevToolsInput::in_commands(std::string_view bytes) {
    const std::size_t old = commands_.size();
    for (const char byte : bytes) {
        if (payload_left_ == 0) {
            read_header(byte);
        } else {
            --payload_left_;
            commands_ += static_cast<char>(byte ^ mask_[unmasked_++ % mask_.size()]);
        }
    }
    const bool found = std::ranges::any_of(
        input_commands, [&](std::string_view name) { return has_new(commands_, old, name); });
    keep_end(commands_);
    awaits_answer_ = awaits_answer_ || found;
    return found;
}

bool DevToolsInput::in_answers(std::string_view bytes) {
    // A server's frames are not masked, and the browser sends each message as one.
    const std::size_t old = answers_.size();
    answers_.append(bytes);
    const bool answered = awaits_answer_ && has_new(answers_, old, answer_start);
    const bool found = answered || has_new_navigation(answers_, old);
    keep_end(answers_);
    awaits_answer_ = awaits_answer_ && !answered;
    return found;
}

}  // namespace screenhost::screens
