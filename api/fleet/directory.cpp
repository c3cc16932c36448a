#include "api/fleet/directory.hpp"

#include "api/routes/common.hpp"

namespace screenhost::api {

std::vector<Json> directory_entries(screens::Service& service) {
    std::vector<Json> entries;
    for (const bool deleted : {false, true}) {
        for (const screens::ScreenView& view : service.directory.views(deleted)) {
            entries.push_back(screen_json(view));
        }
    }
    for (const store::SaveRow& row : service.context.store.templates()) {
        entries.push_back(template_json(service, row));
    }
    return entries;
}

Reply list_from_fleet(Call& call, fleet::Query query) {
    const Field after = call.query["after"];
    query.after = after.text(200);
    if (query.after && query.after->find('-') != 17) {
        throw after.error(Problem::Malformed, "must be the 'next' of an earlier page");
    }
    query.filter.limit = page_limit(call);
    call.accept();
    call.fleet->catch_up();
    return page_reply(call.fleet->roster.list(call.pass.scope(), query), std::identity(), fleet::cursor_of);
}

std::vector<std::string> find_screens(const Call& call, const std::optional<std::string>& name) {
    std::vector<std::string> ids;
    if (call.fleet != nullptr) {
        fleet::Query query;
        query.filter.limit = 2;
        query.name = name;
        std::vector<Json> found = call.fleet->roster.list(call.pass.scope(), query).items;
        if (found.empty() && call.fleet->catch_up()) {
            found = call.fleet->roster.list(call.pass.scope(), query).items;
        }
        std::transform(found.begin(), found.end(), std::back_inserter(ids),
                       [](const Json& screen) { return screen["id"].as_string(); });
        return ids;
    }
    for (const screens::ScreenPtr& screen : call.service.registry.all(call.pass.scope())) {
        if (ids.size() < 2 && (!name || screen->row().name == *name)) {
            ids.push_back(screen->id());
        }
    }
    return ids;
}

}  // namespace screenhost::api
