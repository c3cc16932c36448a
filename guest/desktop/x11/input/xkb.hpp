#pragma once

#include <xcb/xcb.h>

// xcb's XKB header has fields named `explicit`, which is a C++ keyword, so a macro renames them.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define explicit explicit_components
#include <xcb/xkb.h>
#undef explicit
#ifdef __clang__
#pragma clang diagnostic pop
#endif
