#pragma once

#include "guest/desktop/protocol.hpp"

// Windows numbers keys by the PC's scan code set 1. An extended key has 0xE0 or 0xE1 as its high byte.
namespace screenhost::wire::desktop {

using ScanCode = std::uint16_t;

// Both functions return zero if there is no match.
ScanCode scan_code_of(Key key);
Key key_with_scan_code(ScanCode code);

}  // namespace screenhost::wire::desktop
