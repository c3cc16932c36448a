#include <fmt/format.h>

#include "api/routes/action_reader.hpp"
#include "api/routes/action_summary.hpp"
#include "api/routes/screenshots.hpp"
#include "api/routes/tree.hpp"

namespace screenhost::api {
namespace {

Json result_json(const screens::ActionResult& result, std::size_t index, const std::string& request_id) {
    Json json = Json::object({{"index", index},
                              {"type", result.type},
                              {"status", name_of(result.status)},
                              {"duration_ms", result.duration.count()}});
    if (result.error) {
        json.set("error", error_json(*result.error, request_id));
    }
    if (result.typed_chars) {
        json.set("typed_chars", *result.typed_chars);
    }
    if (result.cursor) {
        json.set("cursor", Json::array({result.cursor->x, result.cursor->y}));
    }
    if (result.screen_changed) {
        json.set("screen_changed", *result.screen_changed);
    }
    if (result.element) {
        json.set("element", fmt::format("e{}", *result.element));
    }
    if (result.invoked) {
        json.set("invoked", *result.invoked);
    }
    return result.app ? json.set("app", *result.app) : json;
}

/// Adds what the action observed on the desktop. Kept out of result_json(), which also builds Call::receipt.
void add_findings(Json json, const screens::ActionResult& result) {
    if (result.window) {
        json.set("window", window_json(*result.window));
        if (result.app && result.window->pid != 0) {
            json.set("pid", result.window->pid);
        }
    }
    if (!result.afterwards) {
        return;
    }
    if (result.type.ends_with("check")) {
        json.set("checked", screens::is_on(*result.afterwards));
    } else if (result.type == "expand" || result.type == "collapse") {
        json.set("expanded", screens::is_open(*result.afterwards));
    } else if (result.type != "scroll_to") {
        json.set("value", result.afterwards->value);
    }
}

Json verdict_json(const screens::Verdict& verdict, bool with_text) {
    Json conditions = Json::array();
    for (const screens::Observation& each : verdict.observations) {
        conditions.push(Json::object(
            {{"index", conditions.size()},
             {"result", name_of(each.finding)},
             {"observed", with_text && each.observed ? Json(clip(*each.observed, 500)) : Json()}}));
    }
    Json json = Json::object({{"result", name_of(verdict.finding)},
                              {"conditions", conditions},
                              {"waited_ms", verdict.waited.count()}});
    return verdict.reason ? json.set("reason", *verdict.reason) : json;
}

TreeFormat tree_format(Call& call) {
    return call.body["tree_options"]["format"].choice<TreeFormat>().value_or(TreeFormat::Both);
}

Reply perform(Call& call, screens::Batch batch) {
    read_batch_options(call.body, batch);
    batch.notes_windows = true;
    const TreeFormat format = tree_format(call);
    std::vector<std::string> keys;
    for (const Field& each : call.body["actions"] ? call.body["actions"].list() : std::vector{call.body}) {
        keys.push_back(each["keys"].text().value_or(""));
    }
    summarize_actions(call, batch.actions, keys);

    const screens::BatchResult done = screens::run_batch(call.service.action_services, call.pass, batch);
    Json results = Json::array();
    for (const screens::ActionResult& result : done.results) {
        results.push(result_json(result, results.size(), call.pass.request_id()));
    }
    Json body = Json::object({{"status", done.failure ? "partial" : "completed"},
                              {"results", results},
                              {"screenshot", nullptr},
                              {"screenshot_unchanged", done.screenshot_unchanged},
                              {"space", Json::array({done.space.width, done.space.height})}});
    if (done.input_pending) {
        body.set("input_pending", true);
    }
    // The reply for a retry or an interrupted call says which actions ran, but shows nothing of the desktop.
    Json receipt = body.deep_copy();
    call.stored_reply = receipt;
    call.only_looked = std::ranges::none_of(batch.actions, screens::is_input);
    if (!call.only_looked) {
        call.receipt = receipt;
    }
    if (done.expectation) {
        receipt.set("expectation", verdict_json(*done.expectation, false));
        body.set("expectation", verdict_json(*done.expectation, true));
    }
    if (batch.tree) {
        receipt.set("tree", nullptr);
        body.set("tree", done.tree ? outline_json(*done.tree, format) : Json());
    }

    if (const std::optional<screens::WindowChanges>& windows = done.windows) {
        body.set("active_window", windows->active ? window_json(*windows->active) : Json())
            .set("windows_opened", Json::array_of(windows->opened, window_json));
    }

    std::vector<const screens::Shot*> shots;
    const auto attach = [&](Json holder, const std::optional<screens::Shot>& shot) {
        if (shot) {
            holder.set("screenshot", shot_json(*shot));
            shots.push_back(&*shot);
            call.note.row.screenshot_id = shot->id;
        }
    };
    for (std::size_t i = 0; i < done.results.size(); ++i) {
        add_findings(results.at(i), done.results[i]);
        attach(results.at(i), done.results[i].screenshot);
    }
    attach(body, done.screenshot);
    if (done.failure) {
        call.note.row.result = name_of(*done.failure);
    }
    return reply_with_images(body, shots);
}

/// Answers a retry with the stored reply and a new screenshot. A stored screenshot would be out of date.
Reply repeat_actions(Call& call, Json stored) {
    screens::Batch batch;
    if (call.body["actions"]) {
        read_batch_actions(call.body, batch);
    }
    read_batch_options(call.body, batch);
    std::optional<screens::Shot> shot;
    if (batch.after != screens::AfterShot::None) {
        call.note.row.screenshot_id =
            shot.emplace(call.service.screenshots.take(call.pass, batch.after_options)).id;
    }
    try {
        if (batch.tree) {
            stored.set("tree", outline_json(call.service.desktop_reader.read(call.pass, *batch.tree,
                                                                             call.note.row.screenshot_id),
                                            tree_format(call)));
        }
    } catch (const Error&) {
        // Omit the tree rather than fail: the server already counts the screenshot as seen by the caller.
        stored.set("tree", nullptr);
    }
    return shot ? reply_with_images(
                      stored.set("screenshot", shot_json(*shot)).set("screenshot_unchanged", false), {&*shot})
                : json_reply(stored);
}

Reply run_actions(Call& call) {
    screens::Batch batch;
    read_batch_actions(call.body, batch);
    return perform(call, std::move(batch));
}

auto single_action(const char* type) {
    return [type](Call& call) { return perform(call, {.actions = {read_action(type, call.body)}}); };
}

Reply get_clipboard(Call& call) {
    call.summarize("read the clipboard");
    const machine::ClipboardText clipboard = screens::read_clipboard(call.pass);
    return json_reply(Json::object({{"text", clipboard.text}, {"truncated", clipboard.truncated}}));
}

Reply set_clipboard(Call& call) {
    const std::string text = call.body.require("text").text().value();
    call.summarize(fmt::format("put {} chars on the clipboard", count_characters(text)));
    screens::write_clipboard(call.service.context, call.pass, text);
    call.receipt = Json::object({{"text", text}, {"truncated", false}});
    return json_reply(*call.receipt);
}

}  // namespace

Handlers action_handlers() {
    return {{"runActions", run_actions, repeat_actions},
            {"click", single_action("click"), repeat_actions},
            {"typeText", single_action("type"), repeat_actions},
            {"pressKey", single_action("key"), repeat_actions},
            {"scroll", single_action("scroll"), repeat_actions},
            {"drag", single_action("drag"), repeat_actions},
            {"movePointer", single_action("move"), repeat_actions},
            {"getClipboard", get_clipboard},
            {"setClipboard", set_clipboard}};
}

}  // namespace screenhost::api
