#pragma once

#include <span>

#include "guest/windows/system.hpp"

namespace screenhost::guest {

/// The helper daemon's end of a named pipe for a command's stdin, stdout or stderr. The command's launcher
/// process opens the other end by name.
class Pipe {
public:
    /// Only the system and the user with `user_id` can open the pipe.
    Pipe(const std::wstring& name, DWORD direction, const std::wstring& user_id);
    Pipe(const Pipe&) = delete;
    ~Pipe() { close(); }

    bool is_open() const { return pipe_ != nullptr; }
    /// The event is set when the pending connection, read or write has ended.
    HANDLE event() const { return event_.get(); }
    /// Returns how many bytes the pending call has moved, or nothing until the call ends. Closes the pipe if
    /// the other end has gone.
    std::optional<std::size_t> result();
    void begin_read(std::span<char> into);
    void begin_write(std::string_view bytes);
    /// Returns how many bytes are waiting beyond the pending read.
    std::size_t unread() const;
    void close();

private:
    void begun(BOOL at_once);

    const Handle event_ = new_event();
    Handle pipe_;
    OVERLAPPED call_{};
};

}  // namespace screenhost::guest
