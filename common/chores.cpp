#include "common/chores.hpp"

#include <optional>
#include <set>

#include <spdlog/spdlog.h>

#include "common/budget.hpp"

namespace screenhost {
namespace {

std::optional<std::string> failure_of(const std::function<void()>& chore) try {
    chore();
    return std::nullopt;
} catch (const std::exception& error) {
    return error.what();
} catch (...) {
    return "an exception of an unknown type";
}

}  // namespace

void best_effort(std::string_view what, const std::function<void()>& chore) {
    if (const std::optional<std::string> failure = failure_of(chore)) {
        spdlog::error("Cannot {}: {}", what, *failure);
    }
}

std::jthread keep_running(std::string what, std::function<void(const std::stop_token&)> loop) {
    return std::jthread([what = std::move(what), loop = std::move(loop)](const std::stop_token& stop) {
        while (const std::optional<std::string> failure = failure_of([&] { loop(stop); })) {
            spdlog::error("Cannot {}: {}", what, *failure);
            if (!Budget(1h, stop).pause(1s)) {
                return;
            }
        }
    });
}

std::jthread keep_doing(std::string what, Millis rest, std::function<void()> chore) {
    return std::jthread(
        [what = std::move(what), rest, chore = std::move(chore)](const std::stop_token& stop) {
            for (std::set<std::string> said; !stop.stop_requested(); Budget(rest, stop).pause(rest)) {
                const std::optional<std::string> failure = failure_of(chore);
                if (!failure) {
                    said.clear();
                } else if (said.insert(*failure).second && !stop.stop_requested()) {
                    spdlog::warn("Cannot {}: {}", what, *failure);
                }
            }
        });
}

}  // namespace screenhost
