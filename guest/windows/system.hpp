#pragma once

#include <memory>
#include <string>
#include <vector>

// winsock2.h must come before windows.h.
#include <winsock2.h>
// clang-format off
#include <windows.h>
// clang-format on

#include "guest/wire/frame.hpp"

namespace screenhost::guest {

struct CloseKernelObject {
    void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseKernelObject>;

/// Windows counts time from 1601.
constexpr std::int64_t from_1601_to_1970_ms = 11'644'473'600'000;

std::wstring wide(std::string_view utf8);
std::string narrow(std::wstring_view text);

/// Makes a Refusal with the message "<what>: <text of the error>", and the fault that fits the error.
wire::Refusal system_refusal(const std::string& what, DWORD error);
/// Throws a system_refusal() for the thread's last error, unless `succeeded`.
void require(bool succeeded, const char* what);
/// Takes ownership of a handle that a call has returned. Throws if the handle is null or
/// INVALID_HANDLE_VALUE.
Handle owned(HANDLE handle, const char* what);

/// Makes a manual-reset event. Throws if an event with the name already exists.
Handle new_event(const wchar_t* name = nullptr);
std::wstring own_path();
/// Quotes and joins `argv` into one command line, which a Windows program splits back into `argv`.
std::wstring command_line(const std::vector<std::wstring>& argv);

}  // namespace screenhost::guest
