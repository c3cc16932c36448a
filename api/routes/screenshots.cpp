#include "api/routes/screenshots.hpp"

#include <fmt/format.h>

#include "api/routes/tree.hpp"

namespace screenhost::api {
namespace {

screens::Look take_screenshot(Call& call) {
    screens::ShotOptions options = read_shot_options(call.query);
    read_zoom(call.query, options);
    if (call.query["settle"].boolean().value_or(false)) {
        options.settle.emplace();
    }
    const bool windows = call.query["windows"].boolean().value_or(false);
    const bool marks = call.query["marks"].boolean().value_or(false);
    const std::optional<std::string> named = call.query["screenshot_id"].text();
    call.summarize(options.region ? "zoom" : "screenshot");
    if (named) {
        options.space = call.service.screenshots.recall(call.pass, *named).space;
    }
    screens::Look look = call.service.desktop_reader.look(call.pass, options, windows, marks);
    call.note.row.screenshot_id = look.shot.id;
    return look;
}

Reply get_screenshot(Call& call) {
    const screens::Look look = take_screenshot(call);
    Json body = shot_json(look.shot);
    if (look.windows) {
        body.set("windows", Json::array_of(*look.windows, window_json));
    }
    if (look.marks) {
        body.set("marks", Json::array_of(*look.marks, mark_json));
    }
    return reply_with_images(body, {&look.shot});
}

Reply get_screenshot_image(Call& call) {
    screens::Shot shot = take_screenshot(call).shot;
    return image_reply(std::move(shot.picture.bytes), name_of(shot.picture.format), shot.id,
                       shot.picture.size, shot.capture.frame->size, shot.capture.input_seq);
}

}  // namespace

screens::ShotOptions read_shot_options(const Field& fields) {
    screens::ShotOptions options;
    const Field size = fields["size"];
    options.full_size = size.is("full");
    options.size = options.full_size ? std::nullopt : size.size();
    const Field format = fields["format"];
    options.format =
        format.is("jpg") ? display::Format::Jpeg : format.choice<display::Format>().value_or(options.format);
    options.quality = fields["quality"].integer().value_or(options.quality);
    options.max_bytes = fields["max_bytes"].integer();
    options.cursor = fields["cursor"].boolean().value_or(true);
    return options;
}

std::optional<Rect> read_region(const Field& field) {
    if (!field) {
        return std::nullopt;
    }
    const std::vector<Field> corners = field.list(4, 4);
    const auto at = [&](std::size_t i) { return corners[i].integer().value(); };
    const Rect region{at(0), at(1), at(2), at(3)};
    if (region.empty()) {
        throw field.error(Problem::Malformed,
                          "must be x0, y0, x1, y1: the top left corner, then the bottom right");
    }
    return region;
}

void read_zoom(const Field& fields, screens::ShotOptions& options) {
    const Field upscale = fields["max_upscale"];
    options.max_upscale = upscale.is("fit") ? std::nullopt : upscale.number();
    options.region = read_region(fields["region"]);
}

Json shot_json(const screens::Shot& shot) {
    const screens::Capture& capture = shot.capture;
    const std::optional<Rect>& region = shot.region;
    return Json::object(
        {{"screenshot_id", shot.id},
         {"mime_type", fmt::format("image/{}", name_of(shot.picture.format))},
         {"width", shot.picture.size.width},
         {"height", shot.picture.size.height},
         {"screen_width", capture.frame->size.width},
         {"screen_height", capture.frame->size.height},
         {"region", region ? Json::array({region->x0, region->y0, region->x1, region->y1}) : Json()},
         {"captured_at", time_json(capture.at)},
         {"input_seq", capture.input_seq},
         {"settle_ms", capture.waited ? Json(capture.waited->count()) : Json()},
         {"settled", capture.settled},
         {"quality", shot.picture.quality},
         {"size_bytes", shot.picture.bytes.size()},
         {"data", data_stand_in(shot)}});
}

std::string data_stand_in(const screens::Shot& shot) {
    return "data of " + shot.id;
}

Reply reply_with_images(const Json& body, const std::vector<const screens::Shot*>& shots_in_order) {
    Reply reply = json_reply(body);
    for (const screens::Shot* shot : shots_in_order) {
        reply.images.push_back({data_stand_in(*shot), shot->picture.bytes});
    }
    return reply;
}

Reply image_reply(std::string bytes, std::string_view format, const std::string& id, Size size, Size desktop,
                  std::int64_t input_seq) {
    return {200,
            {{"Content-Type", fmt::format("image/{}", format)},
             {"Kubi-Screenshot-Id", id},
             {"Kubi-Image-Size", fmt::format("{}x{}", size.width, size.height)},
             {"Kubi-Screen-Size", fmt::format("{}x{}", desktop.width, desktop.height)},
             {"Kubi-Input-Seq", std::to_string(input_seq)}},
            std::move(bytes)};
}

Handlers screenshot_handlers() {
    return {{"getScreenshot", get_screenshot}, {"getScreenshotImage", get_screenshot_image}};
}

}  // namespace screenhost::api
