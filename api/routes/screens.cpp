#include "api/routes/common.hpp"
#include "display/picture.hpp"

namespace screenhost::api {
namespace {

constexpr std::string_view lower_and_digits = "abcdefghijklmnopqrstuvwxyz0123456789";

bool made_of(const std::string& text, std::string_view punctuation) {
    return !text.empty() &&
           text.find_first_not_of(std::string(lower_and_digits).append(punctuation)) == std::string::npos;
}

std::optional<std::string> read_screen_name(const Field& field) {
    std::optional<std::string> name = field.text(63);
    if (name && (!made_of(*name, "-") || name->starts_with('-'))) {
        throw field.error(Problem::Malformed,
                          "must be lower-case letters, digits and hyphens, and not start with a hyphen");
    }
    return name;
}

std::optional<store::Labels> read_labels(const Field& field) {
    store::Labels labels;
    for (const auto& [key, value] : field.entries(20)) {
        if (!made_of(key, "_.-") || key.size() > 40) {
            throw value.error(Problem::Malformed,
                              "must be named with 1 to 40 lower-case letters, digits, '_', '.' and '-'");
        }
        labels[key] = value.text(100).value();
    }
    return field ? std::optional(labels) : std::nullopt;
}

Resources read_resources(const Field& field) {
    Fields fields = field.object();
    const Resources usual;
    const Resources resources{fields["vcpu"].integer(1, 64).value_or(usual.vcpu),
                              fields["memory_mb"].integer(512, 262'144).value_or(usual.memory_mb),
                              fields["disk_gb"].integer(1, 4096).value_or(usual.disk_gb)};
    fields.finish();
    return resources;
}

void read_egress(const Field& field, screens::NewScreen& screen) {
    if (field.json().is_object()) {
        Fields fields = field.object();
        screen.egress = Egress::AllowList;
        for (const Field& entry : fields.require("allow").list(1, 200)) {
            screen.allowed.push_back(entry.text(300).value());
        }
        fields.finish();
    } else if (field) {
        screen.egress =
            field.json().is_string() ? from_name<Egress>(lower_case(field.json().as_string())) : std::nullopt;
        if (screen.egress.value_or(Egress::AllowList) == Egress::AllowList) {
            throw field.error(Problem::Malformed,
                              R"(must be "internet", "none" or {"allow": [ranges and domains]})");
        }
    }
}

Json egress_json(const Shape& shape) {
    return shape.egress == Egress::AllowList
               ? Json::object({{"allow", Json::array_of(shape.allowed, std::identity())}})
               : Json(name_of(shape.egress));
}

Json screen_json(const screens::ScreenView& view) {
    const store::ScreenRow& row = view.row;
    const Resources& resources = row.shape.resources;
    Json labels = Json::object();
    for (const auto& [key, value] : row.labels) {
        labels.set(key, value);
    }
    return Json::object({
        {"id", row.id},
        {"name", row.name},
        {"kind", name_of(row.kind)},
        {"color", name_of(row.color)},
        {"labels", labels},
        {"state", name_of(row.state)},
        {"state_reason", row.state_reason},
        {"desktop", size_json(view.desktop)},
        {"screenshot_default", size_json(display::default_picture_size(view.desktop))},
        {"image", row.image},
        {"size", "standard"},
        {"resources",
         Json::object(
             {{"vcpu", resources.vcpu}, {"memory_mb", resources.memory_mb}, {"disk_gb", resources.disk_gb}})},
        {"egress", egress_json(row.shape)},
        {"region", view.region},
        {"health", Json::object({{"display", name_of(view.health.display)},
                                 {"input", name_of(view.health.input)},
                                 {"exec", name_of(view.health.exec)},
                                 {"viewer", name_of(view.health.viewer)}})},
        {"control", control_json(row.hold)},
        {"viewers", view.viewers},
        {"history_detail", row.history_detail},
        {"incarnation", row.incarnation},
        {"template_id", nullptr},
        {"ends_at", time_json(row.ends_at)},
        {"operation_id", row.operation_id},
        {"last_action_at", time_json(row.last_action_at)},
        {"created_by", actor_json(row.created_by)},
        {"created_at", time_json(row.created_at)},
        {"updated_at", time_json(row.updated_at)},
        {"restorable_until", time_json(view.restorable_until)},
    });
}

Json operation_json(const store::Operation& operation) {
    Json error;
    if (operation.error_code) {
        // Whatever the cause, its earlier steps have been taken.
        error = error_json(Error(*operation.error_code, operation.error_message.value_or("")),
                           operation.request_id)
                    .set("outcome", "unknown")
                    .set("retryable", false);
    }
    return Json::object({{"id", operation.id},
                         {"kind", name_of(operation.kind)},
                         {"status", name_of(operation.status)},
                         {"screen_id", operation.screen_id},
                         {"template_id", nullptr},
                         {"snapshot_id", nullptr},
                         {"error", error},
                         {"progress", operation.progress},
                         {"created_at", time_json(operation.created_at)},
                         {"updated_at", time_json(operation.updated_at)},
                         {"done_at", time_json(operation.done_at)}});
}

Reply operation_begun(const store::Operation& operation) {
    Reply reply = json_reply(operation_json(operation), 202);
    reply.headers["Location"] = "/v1/operations/" + operation.id;
    return reply;
}

Reply create_screen(Call& call) {
    Fields& body = call.body;
    screens::NewScreen screen;
    screen.name = read_screen_name(body["name"]).value_or("");
    screen.kind = body["kind"].choice<store::Kind>().value_or(screen.kind);
    screen.color = body["color"].choice<store::Color>().value_or(screen.color);
    screen.labels = read_labels(body["labels"]).value_or(screen.labels);
    screen.history_detail = body["history_detail"].boolean().value_or(true);
    screen.ends_in = body["ends_in_s"].seconds(1, 30 * 86'400);
    screen.image = body["image"].text(63);
    screen.resources = read_resources(body["resources"]);
    screen.desktop = body["desktop"].size({640, 480}, {4096, 4096}).value_or(screen.desktop);
    read_egress(body["egress"], screen);
    if (const Field size = body["size"]; lower_case(size.text(20).value_or("standard")) != "standard") {
        throw size.error(Problem::Malformed,
                         "can only be \"standard\". Use 'resources' and 'desktop' for other sizes");
    }
    if (body["template_id"]) {
        throw unsupported("'template_id'");
    }
    call.accept();
    return operation_begun(call.service.lifecycle.create(call.pass, screen));
}

Reply list_screens(Call& call) {
    screens::ScreenFilter filter{.state = call.query["state"].choice<store::State>(),
                                 .kind = call.query["kind"].choice<store::Kind>(),
                                 .before = page_position(call),
                                 .limit = page_limit(call)};
    if (const Field field = call.query["label"]) {
        const std::string label = field.text(141).value();
        const std::size_t colon = label.find(':');
        if (colon == std::string::npos) {
            throw field.error(Problem::Malformed, "must be KEY:VALUE");
        }
        filter.labels[label.substr(0, colon)] = label.substr(colon + 1);
    }
    call.accept();
    return page_reply(call.service.directory.list(call.pass, filter), screen_json,
                      [](const screens::ScreenView& view) { return std::to_string(view.row.seq); });
}

Reply get_screen(Call& call) {
    call.accept();
    return json_reply(screen_json(call.service.directory.view(call.pass)));
}

Reply update_screen(Call& call) {
    screens::ScreenEdit edit{.name = read_screen_name(call.body["name"]),
                             .color = call.body["color"].choice<store::Color>(),
                             .labels = read_labels(call.body["labels"]),
                             .history_detail = call.body["history_detail"].boolean()};
    if (const Field end = call.body["ends_at"]; call.body.has("ends_at")) {
        edit.ends_at.emplace(end.time());
    }
    call.accept();
    call.note.row.summary = "edit";
    return json_reply(screen_json(call.service.directory.edit(call.pass, edit)));
}

Reply convert_screen(Call& call) {
    const store::Kind kind = call.body.require("kind").choice<store::Kind>().value();
    call.accept();
    call.note.row.summary = "make " + std::string(name_of(kind));
    return operation_begun(call.service.lifecycle.convert(call.pass, kind));
}

auto power_handler(const char* summary, store::Operation (screens::Lifecycle::*begin)(const screens::Pass&)) {
    return [=](Call& call) {
        call.accept();
        call.note.row.summary = summary;
        return operation_begun((call.service.lifecycle.*begin)(call.pass));
    };
}

Reply get_operation(Call& call) {
    const Seconds wait = wait_of(call.query);
    call.accept();
    return json_reply(operation_json(call.service.directory.operation(call.pass, call.item_id, wait)));
}

Reply list_operations(Call& call) {
    const std::optional<std::int64_t> before = page_position(call);
    const int limit = page_limit(call);
    call.accept();
    return page_reply(call.service.directory.operations(call.pass, before, limit), operation_json,
                      [](const store::Operation& operation) { return std::to_string(operation.seq); });
}

}  // namespace

void add_screen_routes(Routes& routes) {
    using screens::InHold;
    using screens::Lifecycle;
    using enum screens::Target;
    const std::string screen = "/v1/screens/{screen_id}";
    const screens::Access power{Permission::Power, Screen};
    const screens::Access mild{Permission::Power, Screen, InHold::Allowed};
    const screens::Access undo{Permission::Power, Records, InHold::Allowed, screens::Callers::People};
    routes.insert(
        routes.end(),
        {
            {"POST", "/v1/screens", "createScreen", {Permission::Power}, Recorded::No, create_screen},
            {"GET", "/v1/screens", "listScreens", {Permission::Read}, Recorded::No, list_screens},
            {"GET",
             screen,
             "getScreen",
             {Permission::Read, Screen, InHold::Allowed},
             Recorded::No,
             get_screen},
            {"PATCH", screen, "updateScreen", mild, Recorded::Yes, update_screen},
            {"DELETE", screen, "deleteScreen", power, Recorded::Yes,
             power_handler("delete", &Lifecycle::remove)},
            {"POST", screen + "/start", "startScreen", mild, Recorded::Yes,
             power_handler("start", &Lifecycle::start)},
            {"POST", screen + "/stop", "stopScreen", power, Recorded::Yes,
             power_handler("stop", &Lifecycle::stop)},
            {"POST", screen + "/restart", "restartScreen", power, Recorded::Yes,
             power_handler("restart", &Lifecycle::restart)},
            {"POST", screen + "/convert", "convertScreen", power, Recorded::Yes, convert_screen},
            {"POST", screen + "/restore", "restoreScreen", undo, Recorded::Yes,
             power_handler("restore", &Lifecycle::restore)},
            {"GET",
             screen + "/operations",
             "listOperations",
             {Permission::Read, Records, InHold::Allowed},
             Recorded::No,
             list_operations},
            {"GET",
             "/v1/operations/{operation_id}",
             "getOperation",
             {Permission::Read},
             Recorded::No,
             get_operation},
        });
}

}  // namespace screenhost::api
