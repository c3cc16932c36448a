#include "guest/windows/desktop/clipboard.hpp"

#include <cstring>

#include "guest/desktop/protocol.hpp"

namespace screenhost::guest {
namespace {

/// Keeps the clipboard open while it lives. Opening is retried, since only one program can have it at a time.
class OpenedClipboard {
public:
    explicit OpenedClipboard(HWND owner) {
        for (int tries_left = 200; ::OpenClipboard(owner) == 0; --tries_left) {
            if (tries_left == 0) {
                throw wire::Refusal(wire::Fault::Unavailable,
                                    "A program in the guest keeps the clipboard open. Try again.");
            }
            ::Sleep(10);
        }
    }
    OpenedClipboard(const OpenedClipboard&) = delete;
    ~OpenedClipboard() { ::CloseClipboard(); }
};

void put_on_clipboard(UINT format, const std::wstring& text) {
    const std::size_t size = (text.size() + 1) * sizeof(wchar_t);
    HGLOBAL memory = ::GlobalAlloc(GMEM_MOVEABLE, size);
    if (void* bytes = ::GlobalLock(memory)) {
        std::memcpy(bytes, text.c_str(), size);
        ::GlobalUnlock(memory);
        if (::SetClipboardData(format, memory) == nullptr) {
            ::GlobalFree(memory);
        }
    }
}

}  // namespace

std::string Clipboard::read() {
    if (const std::lock_guard lock(mutex_); ::GetClipboardOwner() == owner_) {
        return text_;
    }
    const OpenedClipboard opened(owner_);
    HANDLE memory = ::GetClipboardData(CF_UNICODETEXT);
    const auto* text = static_cast<const wchar_t*>(memory != nullptr ? ::GlobalLock(memory) : nullptr);
    if (text == nullptr) {
        return {};
    }
    const std::size_t most =
        std::min(::GlobalSize(memory) / sizeof(wchar_t), wire::desktop::max_clipboard_bytes);
    std::string bytes = narrow({text, ::wcsnlen(text, most)}).substr(0, wire::desktop::max_clipboard_bytes);
    ::GlobalUnlock(memory);
    return bytes;
}

void Clipboard::write(const std::string& text) {
    const OpenedClipboard opened(owner_);
    require(::EmptyClipboard() != 0, "Cannot empty the clipboard");
    {
        const std::lock_guard lock(mutex_);
        text_ = text;
    }
    if (!text.empty()) {
        ::SetClipboardData(CF_UNICODETEXT, nullptr);
        // Keep the text out of clipboard history and cloud sync, since it may be a person's password.
        put_on_clipboard(::RegisterClipboardFormatW(L"ExcludeClipboardContentFromMonitorProcessing"), L"1");
    }
}

void Clipboard::clear(bool keep_written) {
    if (!keep_written || ::GetClipboardOwner() != owner_) {
        write("");
    }
}

void Clipboard::await_paste(const Responder& responder) {
    const std::lock_guard lock(mutex_);
    waiting_ = responder;
}

void Clipboard::deliver() {
    const std::lock_guard lock(mutex_);
    put_on_clipboard(CF_UNICODETEXT, wide(text_));
    if (const std::optional<Responder> waiting = std::exchange(waiting_, std::nullopt)) {
        waiting->reply(wire::Done{});
    }
}

}  // namespace screenhost::guest
