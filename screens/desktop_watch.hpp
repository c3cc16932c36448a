#pragma once

#include "screens/screen.hpp"

namespace screenhost::screens {

/// Notes what a running guest has done to its desktop unasked: a new size, or a session that has started
/// again. One thread calls this a few times a second.
void watch_desktop(Screen& screen);

}  // namespace screenhost::screens
