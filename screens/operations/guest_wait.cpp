#include "screens/operations/guest_wait.hpp"

#include "common/chores.hpp"

namespace screenhost::screens {
namespace {

/// An idle guest's logs take less disk traffic than this.
constexpr std::int64_t progress_bytes_per_minute = 128 << 10;
constexpr int readings_in_a_patience = 10;

}  // namespace

GuestWait::GuestWait(const Task& task, Millis patience)
    : Wait(task, patience + task.context.settings.busy_timeout),
      context_(task.context),
      screen_id_(task.id),
      patience_(patience),
      deadline_(context_.steady.now() + patience),
      latest_deadline_(std::max(deadline_, context_.steady.now() + context_.settings.busy_timeout)),
      next_reading_(context_.steady.now() + patience / readings_in_a_patience),
      thread_(keep_doing("watch a guest's progress", 20ms, [this] { look(); })) {}

void GuestWait::look() {
    const Time now = context_.steady.now();
    if (now < std::min(next_reading_, deadline_)) {
        return;
    }
    next_reading_ = now + patience_ / readings_in_a_patience;
    if (has_progressed()) {
        deadline_ = std::min(now + patience_, latest_deadline_);
    }
    if (now >= deadline_) {
        source.request_stop();
    }
}

bool GuestWait::has_progressed() try {
    const std::int64_t traffic = context_.host.disk_traffic(screen_id_);
    if (traffic - traffic_at_last_progress_ <
        progress_bytes_per_minute * std::max<Millis>(patience_, 1min) / 1min) {
        return false;
    }
    traffic_at_last_progress_ = traffic;
    return true;
} catch (const std::exception& error) {
    spdlog::debug("Cannot tell whether {} makes progress: {}", screen_id_, error.what());
    return false;
}

}  // namespace screenhost::screens
