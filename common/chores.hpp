#pragma once

#include <functional>
#include <string>
#include <thread>

#include "common/time.hpp"

// Work that has no caller to fail to. `what` is for the log, and follows "Cannot".
namespace screenhost {

/// Logs a failure, so that it does not keep other chores from being done.
void best_effort(std::string_view what, const std::function<void()>& chore);

/// A thread for a loop that ends by itself, or when told to stop. If the loop throws, which would otherwise
/// end the process, that is logged and the loop begins again after a second.
std::jthread keep_running(std::string what, std::function<void(const std::stop_token&)> loop);

/// Does the chore again and again, until the thread is told to stop. Logs each new way in which it fails.
std::jthread keep_doing(std::string what, Millis rest, std::function<void()> chore);

}  // namespace screenhost
