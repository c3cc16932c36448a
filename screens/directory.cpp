#include "screens/directory.hpp"

namespace screenhost::screens {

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
        view.desktop = machine->desktop_facts().size.value_or(view.desktop);
    }
    return view;
}

std::vector<ScreenView> Directory::views(bool deleted) const {
    std::vector<ScreenView> views;
    for (const ScreenPtr& screen :
         deleted ? registry_.restorable(Scope::whole_server()) : registry_.all(Scope::whole_server())) {
        ScreenView view = view_of(*screen);
        if (deleted ? view.row.state == State::Deleted : !view.row.deleted_at) {
            views.push_back(std::move(view));
        }
    }
    return views;
}

Page<ScreenView> Directory::list(const Pass& pass, const ScreenFilter& filter) const {
    const auto is_wanted = [&](const ScreenRow& row) {
        return std::includes(row.labels.begin(), row.labels.end(), filter.labels.begin(),
                             filter.labels.end()) &&
               filter.state.value_or(row.state) == row.state && filter.kind.value_or(row.kind) == row.kind &&
               (!filter.before || row.seq < *filter.before);
    };
    std::vector<ScreenView> views;
    if (filter.state == State::Deleted) {
        // The database lacks what has become of these while the disk was full.
        std::map<std::string, ScreenPtr> current;
        for (const ScreenPtr& screen : registry_.all(pass.scope())) {
            if (screen->row().deleted_at) {
                current.emplace(screen->id(), screen);
            }
        }
        for (auto before = filter.before; std::ssize(views) <= filter.limit;) {
            const std::vector<ScreenRow> rows = context_.store.kept_screens_before(before, filter.limit + 1);
            if (rows.empty()) {
                break;
            }
            before = rows.back().seq;
            for (const ScreenRow& row : rows) {
                if (pass.scope().covers(row.id) && is_wanted(row) && !current.contains(row.id)) {
                    views.push_back(view_of(Screen(context_, Status{row})));
                }
            }
        }
        for (const auto& [id, screen] : current) {
            if (ScreenView view = view_of(*screen); view.row.has_disk && is_wanted(view.row)) {
                views.push_back(std::move(view));
            }
        }
        std::sort(views.begin(), views.end(),
                  [](const ScreenView& a, const ScreenView& b) { return a.row.seq > b.row.seq; });
        return Page<ScreenView>::of(std::move(views), filter.limit);
    }
    std::map<std::int64_t, ScreenPtr, std::greater<>> newest_first;
    for (const ScreenPtr& screen : registry_.all(pass.scope())) {
        if (const ScreenRow row = screen->row(); !row.deleted_at && is_wanted(row)) {
            newest_first.emplace(row.seq, screen);
        }
    }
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
    registry_.with_name(edit.name.value_or(""), screen.id(), [&] { screen.update(Saving::Required, apply); });
    context_.store.database.sync();
    return view_of(screen);
}

Operation Directory::operation(const Pass& pass, const std::string& id, Seconds wait) const {
    std::optional<Operation> operation = context_.store.operations.find(id);
    // A screen has its latest operation even when the disk is too full to store it.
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
        return operation != first;
    });
    const std::scoped_lock has_its_event(screen->concluding);
    return operation.value();
}

Page<Operation> Directory::operations(const Pass& pass, std::optional<std::int64_t> before, int limit) const {
    return Page<Operation>::of(context_.store.operations_of(pass.screen().id(), before, limit + 1), limit);
}

}  // namespace screenhost::screens
