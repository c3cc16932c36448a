#include "api/cluster.hpp"
#include "api/routes/common.hpp"
#include "display/picture.hpp"

namespace screenhost::api {
namespace {

std::optional<store::Labels> read_labels(const Field& field) {
    store::Labels labels;
    for (const auto& [key, value] : field.entries()) {
        if (!made_of(key, "_.-") || key.size() > 40) {
            throw value.error(Problem::Malformed,
                              "must be named with 1 to 40 lower-case letters, digits, '_', '.' and '-'");
        }
        labels[key] = value.text().value();
    }
    return field ? std::optional(labels) : std::nullopt;
}

screens::Description read_description(const Field& body) {
    return {.name = read_name(body["name"]).value_or(""),
            .kind = body["kind"].choice<store::Kind>(),
            .color = body["color"].choice<store::Color>(),
            .labels = read_labels(body["labels"]).value_or(store::Labels()),
            .history_detail = body["history_detail"].boolean(),
            .ends_in = body["ends_in_s"].seconds()};
}

void read_egress(const Field& field, screens::NewScreen& screen) {
    if (field.json().is_object()) {
        screen.egress = Egress::AllowList;
        for (const Field& entry : field["allow"].list()) {
            screen.allowed.push_back(entry.text().value());
        }
    } else if (field.is("internet") || field.is("none")) {
        screen.egress = field.choice<Egress>();
    } else if (field) {
        throw field.error(Problem::Malformed,
                          R"(must be "internet", "none" or {"allow": [ranges and domains]})");
    }
}

Json egress_json(const Shape& shape) {
    return shape.egress == Egress::AllowList
               ? Json::object({{"allow", Json::array_of(shape.allowed, std::identity())}})
               : Json(name_of(shape.egress));
}

NameReservation reserve_screen(const Call& call, const std::string& name) {
    call.cluster.refuse_if_draining();
    return call.cluster.reserve_name(fleet::Collection::Screens, name);
}

Reply create_screen(Call& call) {
    const Field& body = call.body;
    screens::NewScreen screen{.description = read_description(body),
                              .template_id = body["template_id"].text(),
                              .image = body["image"].text(),
                              .desktop = body["desktop"].size()};
    screen.vcpu = body["resources"]["vcpu"].integer();
    screen.memory_mb = body["resources"]["memory_mb"].integer();
    screen.disk_gb = body["resources"]["disk_gb"].integer();
    read_egress(body["egress"], screen);
    const auto reserved = reserve_screen(call, screen.description.name);
    return operation_begun(call.service.creator.create(call.pass, screen));
}

Reply fork_screen(Call& call) {
    const screens::Description description = read_description(call.body);
    const std::optional<std::string> snapshot_id = call.body["snapshot_id"].text();
    const auto reserved = reserve_screen(call, description.name);
    const store::Operation operation = call.service.creator.fork(call.pass, description, snapshot_id);
    call.summarize("fork into " + operation.screen_id);
    return operation_begun(operation);
}

Reply list_screens(Call& call) {
    screens::ScreenFilter filter{.state = call.query["state"].choice<store::State>(),
                                 .kind = call.query["kind"].choice<store::Kind>(),
                                 .limit = page_limit(call)};
    if (const Field field = call.query["label"]) {
        const std::string label = field.text().value();
        const std::size_t colon = label.find(':');
        if (colon == std::string::npos) {
            throw field.error(Problem::Malformed, "must be KEY:VALUE");
        }
        filter.labels[label.substr(0, colon)] = label.substr(colon + 1);
    }
    return call.cluster.list_screens(call, filter);
}

Reply get_screen(Call& call) {
    return json_reply(screen_json(call.service.directory.view(call.pass)));
}

Reply update_screen(Call& call) {
    screens::ScreenEdit edit{.name = read_name(call.body["name"]),
                             .color = call.body["color"].choice<store::Color>(),
                             .labels = read_labels(call.body["labels"]),
                             .history_detail = call.body["history_detail"].boolean()};
    if (const Field end = call.body["ends_at"]; call.body.json().has("ends_at")) {
        edit.ends_at.emplace(end.time());
    }
    call.summarize("edit");
    const bool renames = edit.name && edit.name != call.pass.screen().row().name;
    const auto reserved =
        renames ? call.cluster.reserve_name(fleet::Collection::Screens, *edit.name) : nullptr;
    return json_reply(screen_json(call.service.directory.edit(call.pass, edit)));
}

Reply convert_screen(Call& call) {
    const store::Kind kind = call.body.require("kind").choice<store::Kind>().value();
    call.summarize("make " + std::string(name_of(kind)));
    return operation_begun(call.service.lifecycle.convert(call.pass, kind));
}

auto power_handler(const char* summary, store::Operation (screens::Lifecycle::*begin)(const screens::Pass&)) {
    return [=](Call& call) {
        call.summarize(summary);
        return operation_begun((call.service.lifecycle.*begin)(call.pass));
    };
}

Reply stop_screen(Call& call) {
    const bool force = call.body["force"].boolean().value_or(false);
    call.summarize(force ? "stop by force" : "stop");
    screens::Lifecycle& lifecycle = call.service.lifecycle;
    return operation_begun(force ? lifecycle.stop_by_force(call.pass) : lifecycle.stop(call.pass));
}

Reply get_operation(Call& call) {
    const Seconds wait = wait_of(call.query);
    const store::Operation operation =
        call.service.directory.operation(call.pass, call.path.at("operation_id"), wait);
    if (operation.done_at) {
        // Publish before replying, so that every host's lists already show the finished operation's effect.
        call.cluster.share();
    }
    return json_reply(operation_json(operation));
}

Reply list_operations(Call& call) {
    return page_reply(call.service.directory.operations(call.pass, page_position(call), page_limit(call)),
                      operation_json);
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
                                 {"viewer", name_of(view.health.viewer)},
                                 {"observed_at", time_json(view.health_observed_at)}})},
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
        {"spend", nullptr},
        {"delete_after", nullptr},
    });
}

Handlers screen_handlers() {
    return {{"createScreen", create_screen},
            {"listScreens", list_screens},
            {"getScreen", get_screen},
            {"updateScreen", update_screen},
            {"deleteScreen", power_handler("delete", &screens::Lifecycle::remove)},
            {"startScreen", power_handler("start", &screens::Lifecycle::start)},
            {"stopScreen", stop_screen},
            {"restartScreen", power_handler("restart", &screens::Lifecycle::restart)},
            {"pauseScreen", power_handler("pause", &screens::Lifecycle::pause)},
            {"forkScreen", fork_screen},
            {"convertScreen", convert_screen},
            {"restoreScreen", power_handler("restore", &screens::Lifecycle::restore)},
            {"purgeScreen", power_handler("purge", &screens::Lifecycle::purge)},
            {"listOperations", list_operations},
            {"getOperation", get_operation}};
}

}  // namespace screenhost::api
