#include "screens/service.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"

namespace screenhost::screens {
namespace {

constexpr std::int64_t command_output_budget = std::int64_t{1} << 30;

/// One chore that fails must not keep the others from being done.
void attempt(const std::function<void()>& chore) {
    try {
        chore();
    } catch (const std::exception& error) {
        spdlog::error("Housekeeping failed: {}", error.what());
    }
}

std::jthread repeat(Millis interval, std::function<void()> chore) {
    return std::jthread([interval, chore = std::move(chore)](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            attempt(chore);
            Budget(interval, stop).pause(interval);
        }
    });
}

}  // namespace

Service::Service(Context given)
    : context(std::move(given)), organization_id(context.store.setting("organization", new_id("org"))) {}

void Service::tick() {
    std::erase_if(releases_,
                  [](const auto& release) { return release.wait_for(0s) == std::future_status::ready; });
    for (const ScreenPtr& screen : registry.all()) {
        attempt([&] { release_held_input(screen); });
        attempt([&] { lifecycle.tick(screen); });
    }
    camera.forget_old_frames();
}

// A call that has the turn does this itself, before each of its actions.
void Service::release_held_input(const ScreenPtr& screen) {
    std::shared_ptr<machine::Machine> machine = screen->machine();
    const Budget budget(2s, screen->interruption());
    const Time now = context.clock.now();
    TurnQueue::Ticket ticket = screen->turns.join();
    if (!machine || screen->row().state != State::Running || !ticket.await_turn(Budget(0s)) ||
        !screen->held.is_due(now)) {
        return;
    }
    const auto release = [screen, now, budget](std::shared_ptr<machine::Machine>&& kept,
                                               TurnQueue::Ticket&& waiting) {
        // Both go when this ends, not when its future does.
        const TurnQueue::Ticket turn = std::move(waiting);
        const std::shared_ptr<machine::Machine> guest = std::move(kept);
        try {
            screen->held.release_due(guest->input(), now, budget);
        } catch (const Error& error) {
            spdlog::debug("Cannot release the keys of {} yet: {}", screen->id(), error.what());
        }
    };
    releases_.push_back(std::async(std::launch::async, release, std::move(machine), std::move(ticket)));
}

void Service::sweep() {
    const Time now = context.clock.now();
    const Time oldest = now - std::chrono::days(context.settings.history_days);
    gate.prune();
    for (const ScreenRow& deleted : context.store.kept_screens()) {
        attempt([&] { lifecycle.purge(deleted); });
    }
    attempt([&] { context.store.pictures.prune(oldest, context.settings.screenshot_budget_mb << 20); });
    attempt([&] { context.store.prune(now, oldest, now - 24h); });
    attempt([&] { context.store.limit_output(command_output_budget); });
    context.store.database.checkpoint();
}

Housekeeper::Housekeeper(Service& service)
    : ticker_(repeat(250ms, [&service] { service.tick(); })),
      sweeper_(repeat(5s, [&service] { service.sweep(); })) {}

}  // namespace screenhost::screens
