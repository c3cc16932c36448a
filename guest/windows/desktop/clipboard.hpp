#pragma once

#include "guest/core/server.hpp"
#include "guest/windows/system.hpp"

namespace screenhost::guest {

/// Reads and writes the Windows clipboard. Writes use delayed rendering: Windows asks for the text only when
/// an application fetches it, which is how a paste is detected.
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

    /// Handles WM_RENDERFORMAT by giving Windows the text of the last write().
    void deliver();

private:
    HWND owner_;
    std::mutex mutex_;
    std::string text_;
    std::optional<Responder> waiting_;
};

}  // namespace screenhost::guest
