#pragma once

#include <functional>
#include <string>
#include <thread>

#include "common/time.hpp"

// These functions run work that has no caller to report a failure to. The log says "Cannot <what>: <error>".
namespace screenhost {

/// Runs the chore, and logs a failure instead of throwing it, so that the work after the chore is still done.
void best_effort(std::string_view what, const std::function<void()>& chore);

/// Starts a thread for a loop that ends by itself, or when told to stop. An exception, which would otherwise
/// end the process, is logged, and the loop begins again after a second.
std::jthread keep_running(std::string what, std::function<void(const std::stop_token&)> loop);

/// Starts a thread that repeats the chore, `rest` apart, until told to stop. It logs each new error once.
std::jthread keep_doing(std::string what, Millis rest, std::function<void()> chore);

}  // namespace screenhost
