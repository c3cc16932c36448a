#include "api/models/dialect.hpp"
#include "api/routes/screenshots.hpp"

namespace screenhost::api {
namespace {

Json history_json(const screens::HistoryEntry& entry) {
    const store::HistoryRow& row = entry.row;
    const Json params = row.params ? Json::parse(*row.params) : Json();
    return Json::object({{"id", row.id},
                         {"at", time_json(row.at)},
                         {"screen_id", row.screen_id},
                         {"kind", row.kind},
                         {"operation", row.operation},
                         {"actor", actor_json(row.actor)},
                         {"run", row.run},
                         {"summary", row.summary},
                         {"params", params},
                         {"vendor_call", models::vendor_call_json(row.operation, params)},
                         {"result", row.result},
                         {"duration_ms", row.duration_ms},
                         {"screenshot_id", row.screenshot_id},
                         {"screenshot_saved", entry.screenshot_saved},
                         {"request_id", row.request_id}});
}

Reply list_history(Call& call) {
    const Field& query = call.query;
    // Kubi has applications that act for a user. Nothing here does.
    if (query["actor"].is("app")) {
        return list_reply(Json::array());
    }
    const screens::HistoryRequest request{
        .filter = {.run = query["run"].text(),
                   .actor = query["actor"].choice<store::ActorType>(),
                   .errors_only = query["errors_only"].boolean().value_or(false),
                   .limit = page_limit(call)},
        .after_id = query["after"].text(),
        .since_id = query["since"].text(),
        .wait = wait_of(query)};
    return page_reply(call.service.history.list(call.pass, request), history_json,
                      [](const screens::HistoryEntry& entry) { return entry.row.id; });
}

Reply get_saved_screenshot(Call& call) {
    screens::SavedScreenshot saved =
        call.service.history.screenshot(call.pass, call.path.at("screenshot_id"));
    const store::ScreenshotRow& row = saved.row;
    return image_reply(std::move(saved.bytes), row.format, row.id, row.size, row.desktop, row.input_seq);
}

}  // namespace

Handlers history_handlers() {
    return {{"listHistory", list_history}, {"getSavedScreenshot", get_saved_screenshot}};
}

}  // namespace screenhost::api
