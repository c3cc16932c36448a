#pragma once

#include <atomic>
#include <thread>

#include "guest/windows/system.hpp"

namespace screenhost::guest {

/// A pseudo console (ConPTY), which turns a terminal's bytes into a Windows console's input and back.
class PseudoConsole {
public:
    /// `sizes` gives a COORD now, and another at each resize. All three pipes must outlive the console.
    PseudoConsole(const Handle& input, const Handle& output, const Handle& sizes);
    PseudoConsole(const PseudoConsole&) = delete;
    /// Returns once all output has been written.
    ~PseudoConsole();

    /// Returns the attributes that attach a new process to the console.
    LPPROC_THREAD_ATTRIBUTE_LIST attributes() {
        return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes_.data());
    }

private:
    void copy_output(HANDLE to);

    HANDLE sizes_;
    void(WINAPI* close_)(void*);
    void* console_ = nullptr;
    std::atomic<bool> resizer_has_ended_ = false;
    Handle from_console_;
    /// When the copier began to wait for more output, by GetTickCount64(). The largest value while it writes.
    std::atomic<ULONGLONG> reading_since_ = 0;
    std::atomic<bool> copier_has_ended_ = false;
    std::vector<char> attributes_;
    std::jthread copier_;
    std::jthread resizer_;
};

}  // namespace screenhost::guest
