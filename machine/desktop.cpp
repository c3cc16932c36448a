#include "machine/desktop.hpp"

#include "common/text.hpp"

namespace screenhost::machine {

ClipboardText DesktopClipboard::read(const Budget& budget) {
    try {
        const std::u32string text =
            to_utf32(valid_utf8(answering_link(budget).call(wire::desktop::ReadClipboard{}, budget)));
        return {to_utf8(std::u32string_view(text).substr(0, max_clipboard_characters)),
                text.size() > max_clipboard_characters};
    } catch (const Error& error) {
        throw unavailable(error.what());
    }
}

void DesktopClipboard::write(const std::string& text, const Budget& budget) {
    answering_link(budget).see_through(wire::desktop::WriteClipboard{text}, budget);
}

Link& DesktopClipboard::answering_link(const Budget& budget) {
    desktop_.await_status(budget);
    if (!desktop_.size()) {
        throw unavailable(
            "The clipboard needs the helper on the guest's desktop, which is not answering. "
            "Try again once health.input is ok.");
    }
    return desktop_.link();
}

wire::DesktopParts Desktop::describe(const Budget& budget) {
    link_.await_status(budget);
    const auto parts = link_.try_call(wire::DescribeDesktop{}, budget);
    if (!parts || condition() != Condition::Ok) {
        throw unavailable("The guest's desktop does not take input yet. Try again.");
    }
    return *parts;
}

Condition Desktop::condition() {
    return link_.acknowledging_session() != 0 ? Condition::Ok : Condition::Degraded;
}

}  // namespace screenhost::machine
