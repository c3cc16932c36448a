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

}  // namespace screenhost::api
