#pragma once

#include <functional>
#include <string>
#include <thread>

#include "common/time.hpp"

// These functions run background work, whose errors can only be logged, as "Cannot <what>: <error>".
namespace screenhost {

/// Runs `chore`. If it throws, logs the error and returns normally.
void best_effort(std::string_view what, const std::function<void()>& chore);

/// Runs `loop` on a new thread until it returns or is told to stop. If it throws, the error is logged and
/// `loop` is restarted after a second.
std::jthread keep_running(std::string what, std::function<void(const std::stop_token&)> loop);

/// Repeats `chore` on a new thread until stopped, sleeping `rest` between runs. Logs each new error once.
std::jthread keep_doing(std::string what, Millis rest, std::function<void()> chore);

}  // namespace screenhost
