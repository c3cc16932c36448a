#pragma once

#include <spdlog/spdlog.h>

#include "screens/commands/command_tracker.hpp"
#include "screens/live/views.hpp"
#include "screens/pool/pool.hpp"

namespace screenhost::screens {

struct Counts {
    std::map<State, int> screens;
    /// Running screens whose display, input, exec or viewer health is degraded or down.
    int unhealthy = 0;
    int holds = 0;
    int views = 0;
    int commands = 0;
    /// Calls that have their screen's turn at the keyboard and mouse, or wait for it.
    int input_calls = 0;
    Pool::Counts pool;
    machine::HostStatus host;
};

/// How the server is doing, for load balancers and monitoring.
class ServerHealth {
public:
    ServerHealth(const Context& context, Registry& registry, const Gate& gate, const Views& views,
                 CommandTracker& commands, const Pool& pool)
        : context_(context),
          registry_(registry),
          gate_(gate),
          views_(views),
          commands_(commands),
          pool_(pool) {}

    /// Throws SCREEN_UNAVAILABLE unless the server could start a screen, capacity aside. This needs no
    /// credential, so the message has no detail and the result is cached for a second.
    void require_ready() {
        if (gate_.is_closed()) {
            throw unavailable("The server is shutting down.");
        }
        const std::unique_lock lock(checking_, 2s);
        if (!lock) {
            throw unavailable("libvirt is slow to answer.");
        }
        if (const Time now = context_.clock.now();
            !checked_at_ || std::chrono::abs(now - *checked_at_) >= 1s) {
            problem_ = find_problem();
            checked_at_ = now;
        }
        if (problem_ != nullptr) {
            throw unavailable(problem_);
        }
    }

    Counts counts(const Pass& pass) const {
        pass.scope().require_whole_server("read the metrics, which cover all screens");
        Counts counts{.pool = pool_.counts(), .host = context_.host.status()};
        for (const ScreenPtr& screen : registry_.all(pass.scope())) {
            const ScreenRow row = screen->row();
            ++counts.screens[row.state];
            counts.holds += row.hold ? 1 : 0;
            counts.views += views_.count(row.id);
            counts.commands += static_cast<int>(commands_.running_on(*screen).size());
            counts.input_calls += static_cast<int>(screen->turns.length());
            if (const auto machine = screen->machine(); machine && row.state == State::Running) {
                const machine::Health health = machine->health();
                const auto parts = {health.display, health.input, health.exec, health.viewer};
                counts.unhealthy += static_cast<int>(std::ranges::any_of(parts, [](machine::Condition part) {
                    return part == machine::Condition::Degraded || part == machine::Condition::Down;
                }));
            }
        }
        return counts;
    }

private:
    /// Returns null if the server is ready.
    const char* find_problem() const {
        const char* suspect = "libvirt does not answer. Start libvirtd.";
        try {
            context_.host.powered();
            suspect = "The default image is missing. Build it with 'screenhost image build'.";
            context_.host.check_image(context_.settings.default_image,
                                      {.disk_gb = context_.settings.max_disk_gb});
            suspect = "The database cannot be written. Free some space in the state folder.";
            context_.store.put_setting("checked_at", format_time(context_.clock.now()));
            return nullptr;
        } catch (const std::exception& error) {
            spdlog::log(suspect == problem_ ? spdlog::level::debug : spdlog::level::warn, "Not ready: {}",
                        error.what());
            return suspect;
        }
    }

    const Context& context_;
    Registry& registry_;
    const Gate& gate_;
    const Views& views_;
    CommandTracker& commands_;
    const Pool& pool_;
    std::timed_mutex checking_;
    std::optional<Time> checked_at_;
    const char* problem_ = nullptr;
};

}  // namespace screenhost::screens
