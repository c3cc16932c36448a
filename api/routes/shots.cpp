#include "api/routes/shots.hpp"

#include <fmt/format.h>

#include "api/routes/outline.hpp"

namespace screenhost::api {
namespace {

bool is_word(const Field& field, std::string_view word) {
    return field.json().is_string() && lower_case(field.json().as_string()) == word;
}

screens::Look take_screenshot(Call& call, bool as_json) {
    screens::ShotOptions options = read_shot_options(call.query);
    read_zoom(call.query, options);
    if (call.query["settle"].boolean().value_or(false)) {
        options.settle.emplace();
    }
    const bool windows = as_json && call.query["windows"].boolean().value_or(false);
    const bool marks = as_json && call.query["marks"].boolean().value_or(false);
    const std::optional<std::string> named = call.query["screenshot_id"].text(40);
    call.accept();
    call.note.row.summary = options.region ? "zoom" : "screenshot";
    if (named) {
        options.space = call.service.screenshots.recall(call.pass, *named).space;
    }
    screens::Look look = call.service.desktop_reader.look(call.pass, options, windows, marks);
    call.note.row.screenshot_id = look.shot.id;
    return look;
}

Reply get_screenshot(Call& call) {
    const screens::Look look = take_screenshot(call, true);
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
    screens::Shot shot = take_screenshot(call, false).shot;
    return image_reply(std::move(shot.picture.bytes), name_of(shot.picture.format), shot.id,
                       shot.picture.size, shot.capture.frame->size, shot.capture.input_seq);
}

}  // namespace

std::optional<int> read_coordinate(const Field& field) {
    return field.integer(std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
}

screens::ShotOptions read_shot_options(Fields& fields) {
    screens::ShotOptions options;
    const Field size = fields["size"];
    options.full_size = is_word(size, "full");
    options.size = options.full_size ? std::nullopt : size.size({10, 10}, {4096, 4096});
    const Field format = fields["format"];
    options.format = is_word(format, "jpg") ? display::Format::Jpeg
                                            : format.choice<display::Format>().value_or(options.format);
    options.quality = fields["quality"].integer(1, 100).value_or(options.quality);
    options.max_bytes = fields["max_bytes"].integer(1000, 40'000'000);
    options.cursor = fields["cursor"].boolean().value_or(true);
    return options;
}

std::optional<Rect> read_region(const Field& field) {
    if (!field) {
        return std::nullopt;
    }
    const std::vector<Field> corners = field.list(4, 4);
    const auto at = [&](std::size_t i) { return read_coordinate(corners[i]).value(); };
    const Rect region{at(0), at(1), at(2), at(3)};
    if (region.empty()) {
        throw field.error(Problem::Malformed,
                          "must be x0, y0, x1, y1: the top left corner, then the bottom right");
    }
    return region;
}

void read_zoom(Fields& fields, screens::ShotOptions& options) {
    const Field upscale = fields["max_upscale"];
    options.max_upscale = is_word(upscale, "fit") ? std::nullopt : upscale.number(1, 8);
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

void add_screenshot_routes(Routes& routes) {
    const screens::Access look{Permission::Read, screens::Target::Desktop, screens::InHold::RefusedForKeys};
    routes.push_back({"GET", "/v1/screens/{screen_id}/screenshot", "getScreenshot", look, Recorded::ForKeys,
                      get_screenshot});
    routes.push_back({"GET", "/v1/screens/{screen_id}/screenshot/image", "getScreenshotImage", look,
                      Recorded::ForKeys, get_screenshot_image});
}

}  // namespace screenhost::api
