#include "machine/display_feed.hpp"

#include <spdlog/spdlog.h>

#include "machine/display_listener.hpp"

namespace screenhost::machine {
namespace {

constexpr auto feed_connect_limit = 10s;
constexpr Millis first_feed_pause = 100ms;
constexpr Millis longest_feed_pause = 3s;
/// A connection that has lasted this long was sound, and its end starts the pauses afresh.
constexpr auto sound_feed_age = 2s;

}  // namespace

DisplayFeed::DisplayFeed(qmp::Monitor& monitor, Millis linger)
    : monitor_(monitor), linger_(linger), worker_([this](const std::stop_token& stop) { serve(stop); }) {}

std::shared_ptr<display::Mirror> DisplayFeed::watch() {
    {
        const std::lock_guard lock(mutex_);
        ++watchers_;
    }
    watched_.notify_one();
    return {&mirror_, [this](display::Mirror* /*mirror*/) {
                const std::lock_guard lock(mutex_);
                --watchers_;
                lingering_ = Budget(linger_);
            }};
}

Condition DisplayFeed::condition() const {
    const std::lock_guard lock(mutex_);
    return condition_;
}

void DisplayFeed::serve(const std::stop_token& stop) {
    Millis pause = first_feed_pause;
    while (await_watcher(stop)) {
        const Budget young(sound_feed_age);
        try {
            feed(stop);
            pause = first_feed_pause;
        } catch (const std::exception& error) {
            spdlog::debug("The live view's feed broke: {}", error.what());
            mirror_.clear();
            pause = young.spent() ? first_feed_pause : std::min(pause * 2, longest_feed_pause);
            Budget(pause, stop).pause(pause);
        }
    }
}

bool DisplayFeed::await_watcher(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    return watched_.wait(lock, stop, [this] { return watchers_ > 0; }) && !stop.stop_requested();
}

bool DisplayFeed::wanted() const {
    const std::lock_guard lock(mutex_);
    return watchers_ > 0 || !lingering_.spent();
}

void DisplayFeed::feed(const std::stop_token& stop) {
    std::optional<DisplayListener> listener;
    try {
        const Budget budget(feed_connect_limit, stop);
        listener.emplace(*monitor_.session(budget), mirror_, budget);
    } catch (const std::exception& error) {
        if (report(Condition::Down) != Condition::Down && !stop.stop_requested()) {
            spdlog::warn("A screen has no live view: {}", error.what());
        }
        throw;
    }
    report(Condition::Ok);
    while (!stop.stop_requested() && wanted()) {
        if (!listener->follow(Budget(linger_ / 2, stop))) {
            throw unavailable("The picture was out of date.");
        }
    }
    mirror_.clear();
}

Condition DisplayFeed::report(Condition condition) {
    const std::lock_guard lock(mutex_);
    return std::exchange(condition_, condition);
}

}  // namespace screenhost::machine
