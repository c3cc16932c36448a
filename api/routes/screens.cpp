#include "api/fleet/directory.hpp"
#include "api/fleet/placement.hpp"
#include "api/routes/common.hpp"
#include "display/picture.hpp"

namespace screenhost::api {
namespace {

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

screens::Description read_description(Fields& body) {
    return {.name = read_name(body["name"]).value_or(""),
            .kind = body["kind"].choice<store::Kind>(),
            .color = body["color"].choice<store::Color>(),
            .labels = read_labels(body["labels"]).value_or(store::Labels()),
            .history_detail = body["history_detail"].boolean(),
            .ends_in = body["ends_in_s"].seconds(1, 30 * 86'400)};
}

void read_resources(const Field& field, screens::NewScreen& screen) {
    Fields fields = field.object();
    screen.vcpu = fields["vcpu"].integer(1, 64);
    screen.memory_mb = fields["memory_mb"].integer(512, 262'144);
    screen.disk_gb = fields["disk_gb"].integer(1, 4096);
    fields.finish();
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

Reply create_screen(Call& call) {
    Fields& body = call.body;
    screens::NewScreen screen{.description = read_description(body),
                              .template_id = body["template_id"].text(100),
                              .image = body["image"].text(63),
                              .desktop = body["desktop"].size({640, 480}, {4096, 4096})};
    read_resources(body["resources"], screen);
    read_egress(body["egress"], screen);
    if (const Field size = body["size"]; lower_case(size.text(20).value_or("standard")) != "standard") {
        throw size.error(Problem::Malformed,
                         "can only be \"standard\". Use 'resources' and 'desktop' for other sizes");
    }
    call.accept();
    const auto reserved = reserve_screen(call, screen.description.name);
    return operation_begun(call.service.creator.create(call.pass, screen));
}

Reply fork_screen(Call& call) {
    const screens::Description description = read_description(call.body);
    const std::optional<std::string> snapshot_id = call.body["snapshot_id"].text(100);
    call.accept();
    const auto reserved = reserve_screen(call, description.name);
    const store::Operation operation = call.service.creator.fork(call.pass, description, snapshot_id);
    call.note.row.summary = "fork into " + operation.screen_id;
    return operation_begun(operation);
}

Reply list_screens(Call& call) {
    screens::ScreenFilter filter{.state = call.query["state"].choice<store::State>(),
                                 .kind = call.query["kind"].choice<store::Kind>()};
    if (const Field field = call.query["label"]) {
        const std::string label = field.text(141).value();
        const std::size_t colon = label.find(':');
        if (colon == std::string::npos) {
            throw field.error(Problem::Malformed, "must be KEY:VALUE");
        }
        filter.labels[label.substr(0, colon)] = label.substr(colon + 1);
    }
    if (call.fleet != nullptr) {
        const bool deleted = filter.state == store::State::Deleted;
        return list_from_fleet(
            call, {deleted ? fleet::Collection::DeletedScreens : fleet::Collection::Screens, filter});
    }
    filter.before = page_position(call);
    filter.limit = page_limit(call);
    call.accept();
    return page_reply(call.service.directory.list(call.pass, filter), screen_json,
                      [](const screens::ScreenView& view) { return std::to_string(view.row.seq); });
}

Reply get_screen(Call& call) {
    call.accept();
    return json_reply(screen_json(call.service.directory.view(call.pass)));
}

Reply update_screen(Call& call) {
    screens::ScreenEdit edit{.name = read_name(call.body["name"]),
                             .color = call.body["color"].choice<store::Color>(),
                             .labels = read_labels(call.body["labels"]),
                             .history_detail = call.body["history_detail"].boolean()};
    if (const Field end = call.body["ends_at"]; call.body.has("ends_at")) {
        edit.ends_at.emplace(end.time());
    }
    call.accept();
    call.note.row.summary = "edit";
    const bool renames = edit.name && edit.name != call.pass.screen().row().name;
    const auto reserved = renames ? reserve_name(call, fleet::Collection::Screens, *edit.name) : nullptr;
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

Reply stop_screen(Call& call) {
    const bool force = call.body["force"].boolean().value_or(false);
    call.accept();
    call.note.row.summary = force ? "stop by force" : "stop";
    screens::Lifecycle& lifecycle = call.service.lifecycle;
    return operation_begun(force ? lifecycle.stop_by_force(call.pass) : lifecycle.stop(call.pass));
}

Reply get_operation(Call& call) {
    const Seconds wait = wait_of(call.query);
    call.accept();
    const store::Operation operation = call.service.directory.operation(call.pass, call.item_id, wait);
    if (call.fleet != nullptr && operation.done_at) {
        // Whoever has seen it end finds its effect in every host's lists.
        call.fleet->share();
    }
    return json_reply(operation_json(operation));
}

Reply list_operations(Call& call) {
    const std::optional<std::int64_t> before = page_position(call);
    const int limit = page_limit(call);
    call.accept();
    return page_reply(call.service.directory.operations(call.pass, before, limit), operation_json,
                      [](const store::Operation& operation) { return std::to_string(operation.seq); });
}

}  // namespace

Json screen_json(const screens::ScreenView& view) {
    const store::ScreenRow& row = view.row;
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
        {"os", name_of(row.shape.platform.os)},
        {"size", "standard"},
        {"resources", resources_json(row.shape.resources)},
        {"egress", egress_json(row.shape)},
        {"region", view.region},
        {"host", view.host},
        {"health", Json::object({{"display", name_of(view.health.display)},
                                 {"input", name_of(view.health.input)},
                                 {"exec", name_of(view.health.exec)},
                                 {"viewer", name_of(view.health.viewer)}})},
        {"control", control_json(row.hold)},
        {"viewers", view.viewers},
        {"history_detail", row.history_detail},
        {"incarnation", row.incarnation},
        {"has_secrets", row.has_secrets},
        {"template_id", row.template_id},
        {"parent_id", row.parent_id},
        {"ends_at", time_json(row.ends_at)},
        {"operation_id", row.operation_id},
        {"last_action_at", time_json(row.last_action_at)},
        {"created_by", actor_json(row.created_by)},
        {"created_at", time_json(row.created_at)},
        {"updated_at", time_json(row.updated_at)},
        {"restorable_until", time_json(view.restorable_until)},
    });
}

void add_screen_routes(Routes& routes) {
    using screens::InHold;
    using screens::Lifecycle;
    using enum screens::Target;
    const std::string screen = "/v1/screens/{screen_id}";
    const screens::Access power{Permission::Power, Screen};
    const screens::Access mild{Permission::Power, Screen, InHold::Allowed};
    const screens::Access undo{Permission::Power, Records, InHold::Allowed, screens::Callers::People};
    const screens::Access erase{Permission::Power, Records, InHold::Allowed};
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
            {.method = "POST",
             .path = screen + "/stop",
             .operation = "stopScreen",
             .access = power,
             .recorded = Recorded::Yes,
             .handle = stop_screen,
             .repeats = Repeats::Harmless},
            {"POST", screen + "/restart", "restartScreen", power, Recorded::Yes,
             power_handler("restart", &Lifecycle::restart)},
            {"POST", screen + "/pause", "pauseScreen", power, Recorded::Yes,
             power_handler("pause", &Lifecycle::pause)},
            {"POST", screen + "/fork", "forkScreen", power, Recorded::Yes, fork_screen},
            {"POST", screen + "/convert", "convertScreen", power, Recorded::Yes, convert_screen},
            {"POST", screen + "/restore", "restoreScreen", undo, Recorded::Yes,
             power_handler("restore", &Lifecycle::restore)},
            {.method = "POST",
             .path = screen + "/purge",
             .operation = "purgeScreen",
             .access = erase,
             .recorded = Recorded::Yes,
             .handle = power_handler("purge", &Lifecycle::purge),
             .repeats = Repeats::Harmless},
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
