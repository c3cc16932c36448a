#include "guest/windows/pipe.hpp"

#include <sddl.h>

namespace screenhost::guest {

Pipe::Pipe(const std::wstring& name, DWORD direction, const std::wstring& user_id) {
    constexpr DWORD buffer_bytes = 64 << 10;
    SECURITY_ATTRIBUTES security{.nLength = sizeof security};
    require(::ConvertStringSecurityDescriptorToSecurityDescriptorW(
                (L"D:(A;;GA;;;SY)(A;;GA;;;" + user_id + L")").c_str(), SDDL_REVISION_1,
                &security.lpSecurityDescriptor, nullptr) != 0,
            "Cannot protect a pipe");
    const std::unique_ptr<void, decltype(&::LocalFree)> owner(security.lpSecurityDescriptor, &::LocalFree);
    pipe_ = owned(
        ::CreateNamedPipeW(name.c_str(), direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                           PIPE_REJECT_REMOTE_CLIENTS, 1, buffer_bytes, buffer_bytes, 0, &security),
        "Cannot make a pipe");
    call_.hEvent = event();
    begun(::ConnectNamedPipe(pipe_.get(), &call_));
}

void Pipe::begun(BOOL at_once) {
    if (at_once == 0 && ::GetLastError() != ERROR_IO_PENDING) {
        pipe_.reset();
    }
}

std::optional<std::size_t> Pipe::result() {
    DWORD count = 0;
    if (is_open() && ::GetOverlappedResult(pipe_.get(), &call_, &count, FALSE) != 0) {
        return count;
    }
    if (::GetLastError() != ERROR_IO_INCOMPLETE) {
        pipe_.reset();
    }
    return std::nullopt;
}

void Pipe::begin_read(std::span<char> into) {
    begun(::ReadFile(pipe_.get(), into.data(), into.size(), nullptr, &call_));
}

void Pipe::begin_write(std::string_view bytes) {
    begun(::WriteFile(pipe_.get(), bytes.data(), bytes.size(), nullptr, &call_));
}

std::size_t Pipe::unread() const {
    DWORD count = 0;
    return is_open() && ::PeekNamedPipe(pipe_.get(), nullptr, 0, nullptr, &count, nullptr) != 0 ? count : 0;
}

void Pipe::close() {
    // Cancel any pending I/O and wait for it to end. Until then, Windows may write to the buffer and `call_`.
    if (DWORD count = 0; is_open() && ::CancelIoEx(pipe_.get(), &call_) != 0) {
        ::GetOverlappedResult(pipe_.get(), &call_, &count, TRUE);
    }
    pipe_.reset();
}

}  // namespace screenhost::guest
