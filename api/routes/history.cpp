#include "api/routes/shots.hpp"

namespace screenhost::api {
namespace {

Json history_json(const screens::HistoryEntry& entry) {
    const store::HistoryRow& row = entry.row;
    return Json::object({{"id", row.id},
                         {"at", time_json(row.at)},
                         {"screen_id", row.screen_id},
                         {"kind", row.kind},
                         {"operation", row.operation},
                         {"actor", actor_json(row.actor)},
                         {"run", row.run},
                         {"summary", row.summary},
                         {"params", row.params ? Json::parse(*row.params) : Json()},
                         {"result", row.result},
                         {"duration_ms", row.duration_ms},
                         {"screenshot_id", row.screenshot_id},
                         {"screenshot_saved", entry.screenshot_saved},
                         {"request_id", row.request_id}});
}

Reply list_history(Call& call) {
    Fields& query = call.query;
    const screens::HistoryRequest request{
        .filter = {.run = query["run"].text(100),
                   .actor = query["actor"].choice<store::ActorType>(),
                   .errors_only = query["errors_only"].boolean().value_or(false),
                   .limit = page_limit(call)},
        .after_id = query["after"].text(200),
        .since_id = query["since"].text(200),
        .wait = wait_of(query)};
    call.accept();
    return page_reply(call.service.history.list(call.pass, request), history_json,
                      [](const screens::HistoryEntry& entry) { return entry.row.id; });
}

Reply get_saved_screenshot(Call& call) {
    call.accept();
    screens::SavedScreenshot saved = call.service.history.screenshot(call.pass, call.item_id);
    const store::ScreenshotRow& row = saved.row;
    return image_reply(std::move(saved.bytes), row.format, row.id, row.size, row.desktop, row.input_seq);
}

}  // namespace

void add_history_routes(Routes& routes) {
    const screens::Access access{Permission::Read, screens::Target::Records, screens::InHold::Allowed};
    routes.push_back(
        {"GET", "/v1/screens/{screen_id}/history", "listHistory", access, Recorded::No, list_history});
    routes.push_back({"GET", "/v1/screens/{screen_id}/screenshots/{screenshot_id}", "getSavedScreenshot",
                      access, Recorded::No, get_saved_screenshot});
}

}  // namespace screenhost::api
