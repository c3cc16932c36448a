#include <fmt/format.h>

#include "api/routes/batch_reader.hpp"
#include "api/routes/shots.hpp"

namespace screenhost::api {
namespace {

/// Such as "click (450, 280)". Only a detailed one names keys, since they can spell a password.
std::string describe(const screens::Action& action, const Json& fields, bool detailed) {
    if (const auto* type = std::get_if<screens::action::Type>(&action.what)) {
        return fmt::format("type {} chars", type->text.size());
    }
    if (fields["x"].is_number()) {
        return fmt::format("{} ({}, {})", action.type, fields["x"].as_double(), fields["y"].as_double());
    }
    return detailed && fields["keys"].is_string() ? action.type + " " + fields["keys"].as_string()
                                                  : action.type;
}

std::string summarize(const screens::Batch& batch, const Json& body, bool detailed) {
    std::vector<std::string> parts(batch.actions.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i] = describe(batch.actions[i], body.has("actions") ? body["actions"].at(i) : body, detailed);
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
    return json;
}

Reply perform(Call& call, screens::Batch batch) {
    read_batch_options(call.body, batch);
    call.accept();
    call.note.row.summary = summarize(batch, call.body.json(), false);
    call.note.detailed_summary = summarize(batch, call.body.json(), true);

    const screens::BatchResult done =
        screens::run_batch(call.service.context, call.service.camera, call.pass, batch);
    Json results = Json::array();
    for (const screens::ActionResult& result : done.results) {
        results.push(result_json(result, results.size(), call.pass.request_id()));
    }
    Json body = Json::object({{"status", done.failure ? "partial" : "completed"},
                              {"results", results},
                              {"screenshot", nullptr},
                              {"screenshot_unchanged", done.screenshot_unchanged},
                              {"space", Json::array({done.space.width, done.space.height})}});
    if (call.request.headers.contains("idempotency-key")) {
        call.repeat_body = body.deep_copy();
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
    read_batch_options(call.body, batch);
    if (batch.after == screens::AfterShot::None) {
        return json_reply(stored);
    }
    const screens::Shot shot = call.service.camera.take(call.pass, batch.after_options);
    call.note.row.screenshot_id = shot.id;
    return reply_with_images(stored.set("screenshot", shot_json(shot)).set("screenshot_unchanged", false),
                             {&shot});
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
