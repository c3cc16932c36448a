#pragma once

#include <atomic>

#include "common/text.hpp"
#include "machine/guest/desktop_link.hpp"
#include "machine/input.hpp"

namespace screenhost::machine {

/// Implements Clipboard through the helper program on the guest's desktop.
class DesktopClipboard final : public Clipboard {
public:
    explicit DesktopClipboard(DesktopLink& desktop) : desktop_(desktop) {}

    ClipboardText read(const Budget& budget) override {
        try {
            const std::u32string text = to_utf32(
                valid_utf8(desktop_.answering_link(budget).call(wire::desktop::ReadClipboard{}, budget)));
            return {to_utf8(std::u32string_view(text).substr(0, max_clipboard_characters)),
                    text.size() > max_clipboard_characters};
        } catch (const Error& error) {
            throw unavailable(error.what());
        }
    }

    void write(const std::string& text, const Budget& budget) override {
        written_since_mark_ = true;
        desktop_.answering_link(budget).perform(wire::desktop::WriteClipboard{text}, budget);
    }

    void clear_since_mark(const Budget& budget) override {
        desktop_.answering_link(budget).perform(
            wire::desktop::ClearClipboard{.keep_written = !written_since_mark_}, budget);
    }

    std::uint64_t latest_copy() override { return desktop_.latest_copy(); }
    void mark() override { written_since_mark_ = false; }

private:
    DesktopLink& desktop_;
    /// Starts as true, because a restarted server cannot know when the clipboard's text was written.
    std::atomic<bool> written_since_mark_ = true;
};

}  // namespace screenhost::machine
