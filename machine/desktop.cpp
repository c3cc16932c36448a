#include "machine/desktop.hpp"

#include "common/text.hpp"

namespace screenhost::machine {

ClipboardText DesktopClipboard::read(const Budget& budget) {
    try {
        const std::u32string text = to_utf32(
            valid_utf8(desktop_.answering_link(budget).call(wire::desktop::ReadClipboard{}, budget)));
        return {to_utf8(std::u32string_view(text).substr(0, max_clipboard_characters)),
                text.size() > max_clipboard_characters};
    } catch (const Error& error) {
        throw unavailable(error.what());
    }
}

void DesktopClipboard::write(const std::string& text, const Budget& budget) {
    written_since_mark_ = true;
    desktop_.answering_link(budget).see_through(wire::desktop::WriteClipboard{text}, budget);
}

void DesktopClipboard::clear_since_mark(const Budget& budget) {
    desktop_.answering_link(budget).see_through(
        wire::desktop::ClearClipboard{.keep_written = !written_since_mark_}, budget);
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
    return link_.acknowledging_session() != 0 && !link_.state().window_manager_hung ? Condition::Ok
                                                                                    : Condition::Degraded;
}

}  // namespace screenhost::machine
