#include "api/fleet/entries.hpp"

#include "api/routes/common.hpp"

namespace screenhost::api {
namespace {

/// Everything that can change in a screen's directory entry. Comparing versions is cheap, since it neither
/// copies the screen's row nor builds JSON.
struct ScreenVersion {
    std::uint64_t revision = 0;
    int viewers = 0;
    Size desktop;
    std::array<machine::Condition, 4> health{};
    bool operator==(const ScreenVersion&) const = default;
};

ScreenVersion version_of(const screens::Service& service, const screens::Screen& screen) {
    ScreenVersion version{screen.revision(), service.views.count(screen.id()), screen.desktop};
    if (const auto machine = screen.machine()) {
        const machine::Health health = machine->health();
        version.health = {health.display, health.input, health.exec, health.viewer};
        version.desktop = machine->desktop_facts().size.value_or(version.desktop);
    }
    return version;
}

/// The state at the last describe_changes(), which the next call compares against.
struct Described {
    std::optional<std::int64_t> event_position;
    std::map<std::string, ScreenVersion> screens;
    std::map<std::string, store::SaveRow> templates;
};

/// Adds to `entries` the ids whose values differ, or that only one of the maps has.
template <typename Value>
void add_differences(const std::map<std::string, Value>& before, const std::map<std::string, Value>& now,
                     fleet::Entries& entries) {
    for (const auto& [id, value] : now) {
        if (const auto old = before.find(id); old == before.end() || old->second != value) {
            entries.try_emplace(id);
        }
    }
    for (const auto& [id, value] : before) {
        if (!now.contains(id)) {
            entries.try_emplace(id);
        }
    }
}

fleet::Entries describe_changes(screens::Service& service, Described& described) {
    const screens::Scope all = screens::Scope::whole_server();
    store::Store& store = service.context.store;
    fleet::Entries entries;
    Described now{described.event_position};
    // Deleted screens leave the registry, so deletes and purges since the last call must be found in events.
    if (now.event_position) {
        for (const store::StoredEvent& event : store.events_after(*now.event_position)) {
            entries.try_emplace(event.screen_id);
            now.event_position = event.position;
        }
    } else {
        now.event_position = store.last_event_position();
        for (const store::ScreenRow& row : store.kept_screens()) {
            entries.try_emplace(row.id);
        }
    }
    for (const screens::ScreenPtr& screen : service.registry.all(all)) {
        now.screens.emplace(screen->id(), version_of(service, *screen));
    }
    add_differences(described.screens, now.screens, entries);
    for (auto& [id, entry] : entries) {
        const screens::ScreenPtr screen = service.registry.find_even_deleted(all, id);
        if (screen &&
            (screen->state() != store::State::Deleted || screen->get(&store::ScreenRow::has_disk))) {
            entry = screen_json(service.directory.view_of(*screen));
        }
    }

    for (const store::SaveRow& row : store.templates()) {
        now.templates.emplace(row.id, row);
    }
    add_differences(described.templates, now.templates, entries);
    for (const auto& [id, row] : now.templates) {
        // A template's entry also says whether its source screen still exists.
        if (entries.contains(id) || entries.contains(row.screen_id)) {
            entries[id] = template_json(service, row);
        }
    }
    described = std::move(now);
    return entries;
}

}  // namespace

fleet::Describe directory_entries(screens::Service& service) {
    return [&service, described = Described()]() mutable { return describe_changes(service, described); };
}

}  // namespace screenhost::api
