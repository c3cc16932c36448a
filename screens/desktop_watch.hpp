#pragma once

#include "screens/history/history.hpp"

namespace screenhost::screens {

/// Notes what a running guest has done to its desktop unasked: a new size, or a session that has started
/// again. To be called a few times a second, from one thread.
void watch_desktop(Screen& screen, History& history);

}  // namespace screenhost::screens
