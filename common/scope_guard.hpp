#pragma once

#include <exception>
#include <functional>
#include <utility>

#include <spdlog/spdlog.h>

namespace screenhost {

/// Calls a function when the scope ends, unless dismiss() was called. An exception from it is only logged.
class ScopeGuard {
public:
    explicit ScopeGuard(std::function<void()> step) : step_(std::move(step)) {}
    ScopeGuard(const ScopeGuard&) = delete;
    ScopeGuard& operator=(const ScopeGuard&) = delete;
    ~ScopeGuard() {
        try {
            if (step_) {
                step_();
            }
        } catch (const std::exception& error) {
            spdlog::warn("Clean-up failed: {}", error.what());
        }
    }

    void dismiss() { step_ = nullptr; }

private:
    std::function<void()> step_;
};

}  // namespace screenhost
