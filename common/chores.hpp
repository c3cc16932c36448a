#pragma once

#include <functional>
#include <string>
#include <thread>

#include "common/time.hpp"

// Work that has no caller to fail to. `what` is for the log, and follows "Cannot".
namespace screenhost {

/// Logs a failure, so that it does not keep other chores from being done.
void attempt_to(std::string_view what, const std::function<void()>& chore);

/// Does the chore again and again, until the thread is told to stop. Logs each new way in which it fails.
std::jthread keep_doing(std::string what, Millis rest, std::function<void()> chore);

}  // namespace screenhost
