#include <fmt/format.h>

#include "api/routes/action_reader.hpp"
#include "api/routes/common.hpp"
#include "api/routes/screenshots.hpp"
#include "api/routes/tree.hpp"

namespace screenhost::api {
namespace {

Reply get_tree(Call& call) {
    screens::TreeOptions options = read_tree_options(call.query);
    const Field window = call.query["window"];
    options.all_windows = window.is("all");
    options.window = options.all_windows ? std::nullopt : read_window(window);
    options.region = read_region(call.query["region"]);
    const std::optional<std::string> screenshot_id = call.query["screenshot_id"].text();
    const TreeFormat format = call.query["format"].choice<TreeFormat>().value_or(TreeFormat::Both);
    call.summarize("read the tree");
    const screens::Outline outline = call.service.desktop_reader.read(call.pass, options, screenshot_id);
    call.note.row.summary += fmt::format(": {} rows", outline.elements.size());
    return json_reply(outline_json(outline, format));
}

Json app_json(const screens::AppView& view) {
    const std::vector<std::string>& categories = view.app.categories;
    return Json::object(
        {{"id", view.app.id},
         {"name", view.app.name},
         {"comment", view.app.comment},
         {"categories", Json::array_of(categories, std::identity())},
         {"terminal", std::count(categories.begin(), categories.end(), "TerminalEmulator") != 0},
         {"running", view.running}});
}

Reply list_apps(Call& call) {
    call.summarize("list the applications");
    return json_reply(
        Json::object({{"data", Json::array_of(call.service.desktop_reader.apps(call.pass), app_json)}}));
}

Json page_json(machine::PageOp op, const screens::PageReport& report) {
    const auto tab_json = [&](const machine::Tab& tab) {
        return Json::object({{"id", tab.id},
                             {"title", tab.title},
                             {"url", tab.url},
                             {"active", report.tab && report.tab->id == tab.id}});
    };
    Json json = Json::object({{"op", name_of(op)},
                              {"ready", report.ready},
                              {"browser", report.ready ? Json("Chromium") : Json()},
                              {"tab", report.tab ? tab_json(*report.tab) : Json()},
                              {"tabs", Json::array_of(report.tabs, tab_json)}});
    if (report.text) {
        json.set("text", report.text->rows)
            .set("refs", report.text->refs)
            .set("truncated", report.text->truncated);
    }
    if (report.navigated) {
        json.set("navigated", *report.navigated);
    }
    return report.note ? json.set("note", clip(*report.note, 300)) : json;
}

Reply run_page(Call& call) {
    const screens::action::OnPage on = read_page_step(call.body);
    call.summarize(
        fmt::format("page {}{}", name_of(on.step.op), on.step.ref ? fmt::format(" r{}", *on.step.ref) : ""));
    const screens::ActionResult result =
        screens::run_batch(call.service.action_services, call.pass, {.actions = {{"page", "", on}}})
            .results.front();
    if (result.error) {
        throw result.error->midway();
    }
    call.only_looked = !screens::is_input({"page", "", on});
    // The reply stored for retries leaves out the page's text, which would be out of date.
    call.stored_reply = page_json(
        on.step.op, {.ready = result.page->ready, .note = "This is a repeat. Send 'read' for the page."});
    return json_reply(page_json(on.step.op, result.page.value()));
}

}  // namespace

Handlers reading_handlers() {
    return {{"getAccessibilityTree", get_tree}, {"listApps", list_apps}, {"runPage", run_page}};
}

}  // namespace screenhost::api
