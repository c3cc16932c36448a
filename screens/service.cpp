#include "screens/service.hpp"

namespace screenhost::screens {
namespace {

constexpr std::int64_t command_output_budget = std::int64_t{1} << 30;
constexpr Seconds flush_limit{30};

Context with_id_mark(Context context) {
    context.settings.id_mark = context.store.setting(store::setting::id_mark, random_text(mark_length));
    return context;
}

/// Records changes that a guest has made to its own desktop: a new size, or a restart of its session.
void watch_desktop(Screen& screen) {
    const std::shared_ptr<machine::Machine> machine = screen.machine();
    const machine::DesktopFacts facts = machine ? machine->desktop_facts() : machine::DesktopFacts();
    // Read the row after the facts, so that a later boot's session is not attributed to an earlier boot.
    const ScreenRow row = screen.row();
    if (row.state != State::Running || machine != screen.machine()) {
        return;
    }
    if (facts.size) {
        screen.desktop = *facts.size;
    }
    if (facts.session == 0) {
        return;
    }
    const DesktopSession before = std::exchange(screen.desktop_session, {row.incarnation, facts.session});
    if (before.incarnation == row.incarnation && before.id != facts.session) {
        screen.update(Saving::Eventually, [](Status& status) {
            status.event = {EventKind::DesktopRestarted,
                            {},
                            "the desktop's session ended and started again, so its windows have closed"};
        });
    }
}

}  // namespace

Service::Service(Context given)
    : context(with_id_mark(std::move(given))),
      organization_id(context.store.setting("organization", new_id("org"))) {}

void Service::cut_off_ended_credentials() {
    best_effort("end views", [&] { views.tick(); });
    credential_watch.check();
    for (const ScreenPtr& screen : registry.all(Scope::whole_server())) {
        best_effort("time a hold", [&] { control.tick(screen); });
    }
}

void Service::tick() {
    best_effort("cut off ended credentials", [&] {
        // Record which credential change is now enforced. The command line waits for that after a change.
        const std::int64_t change = context.store.versions.last_change();
        cut_off_ended_credentials();
        if (std::exchange(enforced_change_, change) != change) {
            context.store.versions.set_enforced_until(change);
        }
    });
    for (const ScreenPtr& screen : registry.all(Scope::whole_server())) {
        best_effort("look after a screen", [&] { lifecycle.tick(screen); });
        best_effort("watch a desktop", [&] { watch_desktop(*screen); });
    }
    history.tick();
    screenshots.forget_old_frames();
    pool.tick();
}

void Service::flush_for_backup() {
    const std::string wanted = context.store.read_setting(store::setting::flush_wanted);
    if (wanted == context.store.read_setting(store::setting::flush_done)) {
        return;
    }
    std::vector<std::jthread> flushes;
    for (const ScreenPtr& screen : registry.all(Scope::whole_server())) {
        if (screen->state() == State::Running) {
            flushes.emplace_back([screen] {
                try {
                    screen->running_machine()->flush_disk(Budget(flush_limit, screen->interruption()));
                } catch (const std::exception& error) {
                    spdlog::warn("The backup may lack the last writes of {}: {}", screen->id(), error.what());
                }
            });
        }
    }
    flushes.clear();
    context.store.put_setting(store::setting::flush_done, wanted);
}

void Service::sweep() {
    const Time now = context.earliest_now();
    const Time oldest = now - std::chrono::days(context.settings.history_days);
    best_effort("flush for a backup", [&] { flush_for_backup(); });
    gate.prune();
    sign_in.prune();
    connections.prune();
    best_effort("forget ports", [&] { ports.prune(); });
    const Time purge_until = now - std::chrono::days(context.settings.keep_deleted_days);
    for (const ScreenRow& deleted : context.store.kept_screens(purge_until)) {
        best_effort("purge a deleted screen", [&] { lifecycle.purge_if_due(deleted.id); });
    }
    best_effort("sweep saves", [&] { saves.sweep(); });
    best_effort("forget old sessions",
                [&] { context.store.versions.forget_sessions_before(now - SignIn::session_life); });
    best_effort("tidy the host", [&] { context.host.tidy(); });
    best_effort("prune screenshots",
                [&] { context.store.pictures.prune(oldest, context.settings.screenshot_budget_mb << 20); });
    best_effort("prune history", [&] { context.store.prune(now, oldest, now - 24h); });
    best_effort("prune commands' output", [&] { context.store.limit_output(command_output_budget); });
    context.store.database.checkpoint();
}

}  // namespace screenhost::screens
