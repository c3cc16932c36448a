#include "guest/windows/pseudo_console.hpp"

#include <algorithm>
#include <array>
#include <climits>

namespace screenhost::guest {
namespace {

/// PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, which the headers have only for programs that need a newer Windows.
constexpr DWORD_PTR pseudo_console_attribute = 0x20016;

/// Looks a function up by name. Importing it would keep the whole helper from starting on an older Windows.
template <typename Function>
Function* console_function(const char* name) {
    auto* const found = reinterpret_cast<void*>(::GetProcAddress(::GetModuleHandleW(L"kernel32.dll"), name));
    if (found == nullptr) {
        throw wire::Refusal(wire::Fault::Unsupported, "A terminal needs Windows 10 version 1809 or later.");
    }
    return reinterpret_cast<Function*>(found);
}

bool read_size(HANDLE pipe, COORD& size) {
    DWORD count = 0;
    return ::ReadFile(pipe, &size, sizeof size, &count, nullptr) != 0 && count == sizeof size;
}

}  // namespace

PseudoConsole::PseudoConsole(const Handle& input, const Handle& output, const Handle& sizes)
    : sizes_(sizes.get()), close_(console_function<void WINAPI(void*)>("ClosePseudoConsole")) {
    constexpr const char* failure = "Cannot open a terminal";
    auto* const create =
        console_function<HRESULT WINAPI(COORD, HANDLE, HANDLE, DWORD, void**)>("CreatePseudoConsole");
    auto* const resize = console_function<HRESULT WINAPI(void*, COORD)>("ResizePseudoConsole");
    COORD size{};
    // The console is a process, which inherits its pipes.
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    require(read_size(sizes.get(), size) && ::CreatePipe(&reading, &writing, &inherited, 0) != 0, failure);
    // The output goes through this process, because only a pipe's end says when the console has written all.
    from_console_ = Handle(reading);
    copier_ = std::jthread([this, to = output.get()] { copy_output(to); });
    const Handle consoles_end(writing);
    require(SUCCEEDED(create(size, input.get(), writing, 0, &console_)), failure);

    SIZE_T room = 0;
    ::InitializeProcThreadAttributeList(nullptr, 1, 0, &room);
    attributes_.resize(room);
    ::InitializeProcThreadAttributeList(attributes(), 1, 0, &room);
    ::UpdateProcThreadAttribute(attributes(), 0, pseudo_console_attribute, console_, sizeof console_, nullptr,
                                nullptr);
    resizer_ = std::jthread([this, resize](const std::stop_token& stop) {
        for (COORD next{}; !stop.stop_requested() && read_size(sizes_, next);) {
            resize(console_, next);
        }
        resizer_has_ended_ = true;
    });
}

PseudoConsole::~PseudoConsole() {
    resizer_.request_stop();
    while (!resizer_has_ended_) {
        ::CancelIoEx(sizes_, nullptr);
        ::Sleep(1);
    }
    close_(console_);
    // A process that the console has started may hold the pipe open, so a long silence counts as its end.
    constexpr ULONGLONG silence_limit_ms = 2000;
    for (const ULONGLONG closed_at = ::GetTickCount64(); !copier_has_ended_; ::Sleep(1)) {
        if (const ULONGLONG since = std::max(closed_at, reading_since_.load());
            since < ::GetTickCount64() - silence_limit_ms) {
            ::CancelIoEx(from_console_.get(), nullptr);
        }
    }
}

void PseudoConsole::copy_output(HANDLE to) {
    std::array<char, 16 << 10> piece{};
    DWORD count = 0;
    while (::ReadFile(from_console_.get(), piece.data(), piece.size(), &count, nullptr) != 0) {
        reading_since_ = ULLONG_MAX;
        ::WriteFile(to, piece.data(), count, &count, nullptr);
        reading_since_ = ::GetTickCount64();
    }
    copier_has_ended_ = true;
}

}  // namespace screenhost::guest
