#include "screens/registry.hpp"

#include <fmt/format.h>

#include "screens/states.hpp"

namespace screenhost::screens {

Registry::Registry(const Context& context) : context_(context) {
    for (ScreenRow& row : context.store.live_screens()) {
        auto operation = row.operation_id ? context.store.operations.find(*row.operation_id) : std::nullopt;
        add(std::make_shared<Screen>(context, Status{std::move(row), std::move(operation)}));
    }
}

ScreenPtr Registry::find(const Scope& scope, const std::string& id) const {
    scope.require(id);
    const std::scoped_lock lock(mutex_);
    const auto found = screens_.find(id);
    return found != screens_.end() ? found->second : nullptr;
}

ScreenPtr Registry::find_even_deleted(const Scope& scope, const std::string& id) const {
    if (ScreenPtr screen = find(scope, id)) {
        return screen;
    }
    const std::optional<ScreenRow> row = context_.store.screens.find(id);
    return row && row->deleted_at ? std::make_shared<Screen>(context_, Status{*row}) : nullptr;
}

std::vector<ScreenPtr> Registry::all(const Scope& scope) const {
    const std::scoped_lock lock(mutex_);
    std::vector<ScreenPtr> screens;
    screens.reserve(screens_.size());
    for (const auto& [id, screen] : screens_) {
        if (scope.covers(id)) {
            screens.push_back(screen);
        }
    }
    return screens;
}

std::vector<ScreenPtr> Registry::restorable(const Scope& scope) const {
    std::vector<ScreenPtr> screens;
    for (ScreenRow& row : context_.store.kept_screens()) {
        if (scope.covers(row.id)) {
            screens.push_back(std::make_shared<Screen>(context_, Status{std::move(row)}));
        }
    }
    return screens;
}

std::ptrdiff_t Registry::count() const {
    const std::vector<ScreenPtr> screens = all(Scope::whole_server());
    return std::count_if(screens.begin(), screens.end(),
                         [](const ScreenPtr& screen) { return !screen->row().deleted_at; });
}

std::vector<Resources> Registry::promised() const {
    std::vector<Resources> promised;
    for (const ScreenPtr& screen : all(Scope::whole_server())) {
        if (const ScreenRow row = screen->row(); uses_memory(row.state)) {
            promised.push_back(row.shape.resources);
        }
    }
    return promised;
}

bool Registry::is_named(const std::string& name, const std::string& id) const {
    if (is_named_elsewhere && is_named_elsewhere(name)) {
        return true;
    }
    const std::vector<ScreenPtr> screens = all(Scope::whole_server());
    return std::any_of(screens.begin(), screens.end(), [&](const ScreenPtr& screen) {
        const ScreenRow row = screen->row();
        return row.id != id && row.name == name && !row.deleted_at;
    });
}

void Registry::with_name(const std::string& name, const std::string& id, const std::function<void()>& use) {
    const std::scoped_lock lock(naming_);
    // Two hosts can have had the name before they were in one fleet.
    const ScreenPtr own = find(Scope::whole_server(), id);
    if (!(own && own->row().name == name) && is_named(name, id)) {
        throw invalid("name", Problem::Conflict,
                      fmt::format("A screen named '{}' exists already. Choose another name.", name));
    }
    use();
}

void Registry::add(const ScreenPtr& screen) {
    const std::scoped_lock lock(mutex_);
    screens_[screen->id()] = screen;
}

void Registry::remove(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    screens_.erase(id);
}

}  // namespace screenhost::screens
