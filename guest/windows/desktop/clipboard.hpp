#pragma once

#include "guest/core/server.hpp"
#include "guest/windows/system.hpp"

namespace screenhost::guest {

/// Written text is only promised to Windows (delayed rendering), so that Windows reports when an application
/// fetches the text.
class Clipboard {
public:
    explicit Clipboard(HWND owner) : owner_(owner) {}

    // The next three methods wait on other applications, so the owner window's thread must not call them.
    std::string read();
    void write(const std::string& text);
    /// Carries out a ClearClipboard request.
    void clear(bool keep_written);
    void await_paste(const Responder& responder);

    /// Returns whether the clipboard holds something that an application has copied.
    bool has_copy() const { return ::GetClipboardOwner() != owner_ && ::CountClipboardFormats() > 0; }

    /// Answers WM_RENDERFORMAT with the promised text.
    void deliver();

private:
    HWND owner_;
    std::mutex mutex_;
    std::string text_;
    std::optional<Responder> waiting_;
};

}  // namespace screenhost::guest
