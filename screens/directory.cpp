#include "screens/directory.hpp"

namespace screenhost::screens {
namespace {

bool passes(const ScreenFilter& filter, const ScreenRow& row) {
    return std::ranges::includes(row.labels, filter.labels) &&
           filter.state.value_or(row.state) == row.state && filter.kind.value_or(row.kind) == row.kind &&
           (!filter.before || row.seq < *filter.before);
}

}  // namespace

ScreenView Directory::view_of(const Screen& screen) const {
    using enum machine::Condition;
    ScreenView view{screen.row(),
                    screen.desktop,
                    {Down, Down, Down, Down},
                    context_.settings.region,
                    context_.settings.host_name,
                    views_.count(screen.id())};
    view.restorable_until = restorable_until(view.row, context_.settings);
    view.row.shape.egress = std::min(view.row.shape.egress, context_.settings.egress);
    if (const auto machine = screen.machine(); machine && view.row.state == State::Running) {
        view.health = machine->health();
        view.health_observed_at = context_.clock.now();
        view.desktop = machine->desktop_facts().size.value_or(view.desktop);
    }
    return view;
}

std::vector<ScreenView> Directory::list_deleted(const Scope& scope, const ScreenFilter& filter) const {
    std::vector<ScreenView> views;
    // The registry comes first: on a full disk, it has deletions that the database has not yet stored.
    std::set<std::string> in_registry;
    for (const ScreenPtr& screen : registry_.all(scope)) {
        if (const ScreenRow row = screen->row(); row.deleted_at) {
            in_registry.insert(row.id);
            if (row.has_disk && passes(filter, row)) {
                views.push_back(view_of(*screen));
            }
        }
    }
    const std::size_t enough = views.size() + filter.limit + 1;
    for (auto before = filter.before; views.size() < enough;) {
        const std::vector<ScreenRow> rows = context_.store.kept_screens_before(before, filter.limit + 1);
        if (rows.empty()) {
            break;
        }
        before = rows.back().seq;
        for (const ScreenRow& row : rows) {
            if (scope.covers(row.id) && passes(filter, row) && !in_registry.contains(row.id)) {
                views.push_back(view_of(Screen(context_, Status{row})));
            }
        }
    }
    std::ranges::sort(views, std::greater(), [](const ScreenView& view) { return view.row.seq; });
    return views;
}

Page<ScreenView> Directory::list(const Pass& pass, const ScreenFilter& filter) const {
    if (filter.state == State::Deleted) {
        return Page<ScreenView>::of(list_deleted(pass.scope(), filter), filter.limit);
    }
    std::map<std::int64_t, ScreenPtr, std::greater<>> newest_first;
    for (const ScreenPtr& screen : registry_.all(pass.scope())) {
        if (const ScreenRow row = screen->row(); !row.deleted_at && passes(filter, row)) {
            newest_first.emplace(row.seq, screen);
        }
    }
    std::vector<ScreenView> views;
    for (auto next = newest_first.begin(); next != newest_first.end() && std::ssize(views) <= filter.limit;
         ++next) {
        views.push_back(view_of(*next->second));
    }
    return Page<ScreenView>::of(std::move(views), filter.limit);
}

ScreenView Directory::edit(const Pass& pass, const ScreenEdit& edit) {
    const Time now = context_.clock.now();
    const auto apply = [&](Status& status) {
        ScreenRow& row = status.row;
        if (edit.ends_at) {
            refuse_if_held(row, pass.caller().actor, now);
        }
        if (const std::optional<Time> end = edit.ends_at.value_or(std::nullopt)) {
            if (row.kind != store::Kind::Disposable) {
                throw invalid("ends_at", Problem::Conflict,
                              "Only a disposable screen has an end time. Convert it first.");
            }
            if (*end <= now) {
                throw invalid("ends_at", Problem::OutOfRange,
                              "'ends_at' is in the past. To end the screen now, delete it.");
            }
        }
        row.name = edit.name.value_or(row.name);
        row.color = edit.color.value_or(row.color);
        row.labels = edit.labels.value_or(row.labels);
        row.history_detail = edit.history_detail.value_or(row.history_detail);
        row.ends_at = edit.ends_at.value_or(row.ends_at);
        row.updated_at = now;
    };
    Screen& screen = pass.screen();
    // An unchanged name is not checked, as another host may have used it before both were in one fleet.
    const bool renames = edit.name && edit.name != screen.get(&ScreenRow::name);
    const Reservation name = renames ? registry_.reserve_name(*edit.name, screen.id()) : nullptr;
    screen.update(Saving::Required, apply);
    context_.store.database.sync();
    return view_of(screen);
}

Operation Directory::operation(const Pass& pass, const std::string& id, Seconds wait) const {
    std::optional<Operation> operation = context_.store.operations.find(id);
    // On a full disk the operation may not be stored, so also look at each screen's latest operation.
    for (const ScreenPtr& screen : operation ? std::vector<ScreenPtr>() : registry_.all(pass.scope())) {
        if (const Status status = screen->status(); status.operation && status.operation->id == id) {
            operation = status.operation;
        }
    }
    if (!operation) {
        throw Error(Code::NotFound, "There is no operation with that id.");
    }
    const ScreenPtr screen = registry_.find(pass.scope(), operation->screen_id);
    if (!screen) {
        return context_.store.operations.find(id).value();
    }
    const Operation first = *operation;
    screen->changes.wait(pass.budget().at_most(first.done_at ? 0s : wait), [&] {
        operation = screen->status().operation;
        if (!operation || operation->id != id) {
            operation = context_.store.operations.find(id).value_or(first);
        }
        // Callers are not shown the step, so a new step alone does not end the wait.
        operation->step = first.step;
        return operation != first;
    });
    return operation.value();
}

}  // namespace screenhost::screens
