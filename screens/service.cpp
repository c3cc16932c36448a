#include "screens/service.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"

namespace screenhost::screens {
namespace {

std::jthread repeat(Millis interval, std::function<void()> chore) {
    return std::jthread([interval, chore = std::move(chore)](const std::stop_token& stop) {
        do {
            try {
                chore();
            } catch (const std::exception& error) {
                spdlog::error("Housekeeping failed: {}", error.what());
            }
        } while (Budget(2 * interval, stop).pause(interval) || !stop.stop_requested());
    });
}

}  // namespace

Service::Service(Context given)
    : context(std::move(given)), organization_id(context.store.setting("organization", new_id("org"))) {}

void Service::tick() {
    for (const ScreenPtr& screen : registry.all()) {
        release_held_input(*screen);
    }
    camera.forget_old_frames();
    lifecycle.tick();
}

// A call that has the turn does this itself, before each of its actions.
void Service::release_held_input(Screen& screen) {
    const std::shared_ptr<machine::Machine> machine = screen.machine();
    if (!machine || screen.row().state != State::Running) {
        return;
    }
    const TurnQueue::Ticket ticket = screen.turns.join();
    if (ticket.await_turn(Budget(0s))) {
        try {
            screen.held.release_due(machine->input(), context.clock.now(), Budget(2s));
        } catch (const Error& error) {
            spdlog::debug("Cannot release the keys of {} yet: {}", screen.id(), error.what());
        }
    }
}

void Service::sweep() {
    const Time now = context.clock.now();
    const Time oldest = now - std::chrono::days(context.settings.history_days);
    gate.prune();
    lifecycle.purge();
    context.store.pictures.prune(oldest, context.settings.screenshot_budget_mb << 20);
    context.store.prune(now, oldest, now - 24h);
    context.store.database.checkpoint();
}

Housekeeper::Housekeeper(Service& service)
    : ticker_(repeat(250ms, [&service] { service.tick(); })),
      sweeper_(repeat(5s, [&service] { service.sweep(); })) {}

}  // namespace screenhost::screens
