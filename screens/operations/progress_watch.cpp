#include "screens/operations/progress_watch.hpp"

#include <spdlog/spdlog.h>

#include "common/chores.hpp"

namespace screenhost::screens {
namespace {

/// More than an idle guest's logs take.
constexpr std::int64_t progress_bytes_per_minute = 128 << 10;
constexpr int readings_in_a_patience = 10;

}  // namespace

ProgressWatch::ProgressWatch(const Context& context, std::string screen_id, Millis patience,
                             std::stop_source wait)
    : context_(context),
      screen_id_(std::move(screen_id)),
      patience_(patience),
      wait_(std::move(wait)),
      deadline_(context.steady.now() + patience),
      latest_deadline_(std::max(deadline_, context.steady.now() + context.settings.busy_timeout)),
      next_reading_(context.steady.now() + patience / readings_in_a_patience),
      thread_(keep_doing("watch a guest's progress", 20ms, [this] { look(); })) {}

void ProgressWatch::look() {
    const Time now = context_.steady.now();
    if (now < std::min(next_reading_, deadline_)) {
        return;
    }
    next_reading_ = now + patience_ / readings_in_a_patience;
    if (has_progressed()) {
        deadline_ = std::min(now + patience_, latest_deadline_);
    }
    if (now >= deadline_) {
        wait_.request_stop();
    }
}

bool ProgressWatch::has_progressed() try {
    const std::int64_t traffic = context_.host.disk_traffic(screen_id_);
    if (traffic - traffic_ < progress_bytes_per_minute * std::max<Millis>(patience_, 1min) / 1min) {
        return false;
    }
    traffic_ = traffic;
    return true;
} catch (const std::exception& error) {
    spdlog::debug("Cannot tell whether {} makes progress: {}", screen_id_, error.what());
    return false;
}

}  // namespace screenhost::screens
