#include <fmt/format.h>

#include "api/routes/batch_reader.hpp"
#include "api/routes/outline.hpp"
#include "api/routes/shots.hpp"

namespace screenhost::api {
namespace {

/// Such as "click (450, 280)". Only a detailed one names keys, since they can spell a password.
std::string describe(const screens::Action& action, const Json& fields, bool detailed) {
    if (const auto* type = std::get_if<screens::action::Type>(&action.what)) {
        return type->secret ? "type the secret " + *type->secret
                            : fmt::format("type {} chars", type->text.size());
    }
    if (action.element) {
        return fmt::format("{} e{}", action.type, *action.element);
    }
    if (const auto* launch = std::get_if<screens::action::Launch>(&action.what);
        launch != nullptr && detailed) {
        return "launch " + launch->app;
    }
    if (fields["x"].is_number() && fields["y"].is_number()) {
        return fmt::format("{} ({}, {})", action.type, fields["x"].as_double(), fields["y"].as_double());
    }
    return detailed && fields["keys"].is_string() ? action.type + " " + fields["keys"].as_string()
                                                  : action.type;
}

std::string summarize(const screens::Batch& batch, const Json& actions, bool detailed) {
    std::vector<std::string> parts(batch.actions.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i] = describe(batch.actions[i], actions.at(i), detailed);
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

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

/// What an action has seen of the desktop. It is left out of the reply that is stored for a repeat.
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
    return call.body["tree_options"].object()["format"].choice<TreeFormat>().value_or(TreeFormat::Both);
}

Reply perform(Call& call, screens::Batch batch) {
    read_batch_options(call.body, batch);
    call.accept();
    const Json& given = call.body.json();
    note_batch(call, batch, given.has("actions") ? given["actions"] : Json::array({given}));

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
    if (call.request.headers.contains("idempotency-key")) {
        call.repeat_body = body.deep_copy();
        if (done.expectation) {
            call.repeat_body->set("expectation", verdict_json(*done.expectation, false));
        }
    }
    if (done.expectation) {
        body.set("expectation", verdict_json(*done.expectation, true));
    }
    if (batch.tree) {
        body.set("tree", done.tree ? outline_json(*done.tree, tree_format(call)) : Json());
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

// No image is stored with a reply: it would be out of date by the time of a repeat.
Reply repeat_actions(Call& call, Json stored) {
    screens::Batch batch;
    if (call.body.has("actions")) {
        read_batch_actions(call.body, batch);
    }
    read_batch_options(call.body, batch);
    std::optional<screens::Shot> shot;
    if (batch.after != screens::AfterShot::None) {
        call.note.row.screenshot_id =
            shot.emplace(call.service.screenshots.take(call.pass, batch.after_options)).id;
    }
    stored = stored.deep_copy();
    try {
        if (batch.tree) {
            stored.set("tree", outline_json(call.service.desktop_reader.read(call.pass, *batch.tree,
                                                                             call.note.row.screenshot_id),
                                            tree_format(call)));
        }
    } catch (const Error&) {
        // The screenshot has counted as a look, so the caller must get it.
        call.pass.check();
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

Reply get_clipboard(Call& call) {
    call.accept();
    call.note.row.summary = "read the clipboard";
    const machine::ClipboardText clipboard = screens::read_clipboard(call.pass);
    return json_reply(Json::object({{"text", clipboard.text}, {"truncated", clipboard.truncated}}));
}

Reply set_clipboard(Call& call) {
    const std::string text = call.body.require("text").text(machine::max_clipboard_characters).value();
    call.accept();
    call.note.row.summary = fmt::format("put {} chars on the clipboard", count_characters(text));
    screens::write_clipboard(call.service.context, call.pass, text);
    return json_reply(Json::object({{"text", text}, {"truncated", false}}));
}

}  // namespace

void note_batch(Call& call, const screens::Batch& batch, const Json& actions) {
    call.note.row.summary = summarize(batch, actions, false);
    call.note.detailed_summary = summarize(batch, actions, true);
}

void add_action_routes(Routes& routes) {
    const std::string screen = "/v1/screens/{screen_id}/";
    const screens::Access input{Permission::Control, screens::Target::Input};
    const auto add = [&](const std::string& path, const std::string& operation,
                         std::function<Reply(Call&)> handle) {
        routes.push_back({"POST", screen + path, operation, input, Recorded::ForKeys, std::move(handle),
                          Payload::Json, repeat_actions});
    };
    const auto one = [](const char* type) {
        return [type](Call& call) { return perform(call, {.actions = {read_action(type, call.body)}}); };
    };
    add("actions", "runActions", run_actions);
    add("click", "click", one("click"));
    add("type", "typeText", one("type"));
    add("press", "pressKey", one("key"));
    add("scroll", "scroll", one("scroll"));
    add("drag", "drag", one("drag"));
    add("move", "movePointer", one("move"));
    routes.push_back({"GET",
                      screen + "clipboard",
                      "getClipboard",
                      {Permission::Control, screens::Target::Desktop},
                      Recorded::ForKeys,
                      get_clipboard});
    routes.push_back({"PUT", screen + "clipboard", "setClipboard", input, Recorded::ForKeys, set_clipboard});
}

}  // namespace screenhost::api
