#pragma once

#include "guest/windows/system.hpp"
#include "guest/wire/window_list.hpp"

namespace screenhost::guest {

/// Converts a window id back to its handle. Only the low 32 bits of an HWND are significant.
inline HWND window_with(std::uint32_t id) {
    return static_cast<HWND>(::LongToHandle(static_cast<LONG>(id)));
}

/// Lists the windows without waiting on any application.
std::vector<wire::Window> list_windows();
void arrange_window(const wire::ArrangeWindow& request);

}  // namespace screenhost::guest
