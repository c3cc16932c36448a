#include "screens/server_health.hpp"

#include <spdlog/spdlog.h>

namespace screenhost::screens {

void ServerHealth::require_ready() {
    if (gate_.is_closed()) {
        throw unavailable("The server is shutting down.");
    }
    const std::unique_lock lock(checking_, 2s);
    if (!lock) {
        throw unavailable("libvirt is slow to answer.");
    }
    if (const Time now = context_.clock.now(); !checked_at_ || std::chrono::abs(now - *checked_at_) >= 1s) {
        problem_ = find_problem();
        checked_at_ = now;
    }
    if (problem_ != nullptr) {
        throw unavailable(problem_);
    }
}

const char* ServerHealth::find_problem() const {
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

Counts ServerHealth::counts(const Pass& pass) const {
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

}  // namespace screenhost::screens
