#pragma once

#include "guest/core/server.hpp"
#include "guest/windows/system.hpp"

namespace screenhost::guest {

/// Text that is written is only promised, so that Windows says when an application fetches it.
class Clipboard {
public:
    explicit Clipboard(HWND owner) : owner_(owner) {}

    // These three wait on other applications, so they are not for the owner's thread.
    std::string read();
    void write(const std::string& text);
    /// See ClearClipboard.
    void clear(bool keep_written);
    void await_paste(const Responder& responder);

    /// Whether it holds what an application has copied.
    bool has_copy() const { return ::GetClipboardOwner() != owner_ && ::CountClipboardFormats() > 0; }

    /// For WM_RENDERFORMAT.
    void deliver();

private:
    HWND owner_;
    std::mutex mutex_;
    std::string text_;
    std::optional<Responder> waiting_;
};

}  // namespace screenhost::guest
