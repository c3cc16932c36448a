#include "api/fleet/directory.hpp"
#include "api/fleet/placement.hpp"
#include "api/routes/common.hpp"

namespace screenhost::api {
namespace {

Json save_json(const store::SaveRow& row, const char* state_while_saving) {
    return Json::object({{"id", row.id},
                         {"name", row.name},
                         {"state", row.state == store::SaveState::Ready ? "ready" : state_while_saving},
                         {"with_memory", row.with_memory},
                         {"has_secrets", row.has_secrets},
                         {"size_bytes", row.size_bytes},
                         {"created_at", time_json(row.created_at)}});
}

Json snapshot_json(const store::SaveRow& row) {
    return save_json(row, "creating").set("screen_id", row.screen_id);
}

std::string save_cursor(const store::SaveRow& row) {
    return std::to_string(row.seq);
}

Reply create_template(Call& call) {
    call.body.require("screen_id");
    const std::string name = read_name(call.body.require("name")).value();
    call.accept();
    call.note.row.summary = "save as a template";
    const auto reserved = reserve_name(call, fleet::Collection::Templates, name);
    return operation_begun(call.service.saves.create_template(call.pass, name));
}

Reply list_templates(Call& call) {
    if (call.fleet != nullptr) {
        return list_from_fleet(call, {fleet::Collection::Templates});
    }
    const std::optional<std::int64_t> before = page_position(call);
    const int limit = page_limit(call);
    call.accept();
    return page_reply(
        call.service.saves.templates(call.pass, before, limit),
        [&](const store::SaveRow& row) { return template_json(call.service, row); }, save_cursor);
}

Reply get_template(Call& call) {
    call.accept();
    return json_reply(template_json(call.service, call.service.saves.find_template(call.pass, call.item_id)));
}

Reply delete_template(Call& call) {
    call.accept();
    call.service.saves.delete_template(call.pass, call.item_id);
    return {204};
}

Reply create_snapshot(Call& call) {
    const std::optional<std::string> name = call.body["name"].text(63);
    call.accept();
    call.note.row.summary = "snapshot";
    return operation_begun(call.service.saves.create_snapshot(call.pass, name));
}

Reply list_snapshots(Call& call) {
    const std::optional<std::int64_t> before = page_position(call);
    const int limit = page_limit(call);
    call.accept();
    return page_reply(call.service.saves.snapshots(call.pass, before, limit), snapshot_json, save_cursor);
}

Reply delete_snapshot(Call& call) {
    call.accept();
    call.service.saves.delete_snapshot(call.pass, call.item_id);
    call.note.row.summary = "delete " + call.item_id;
    return {204};
}

Reply reset_screen(Call& call) {
    const Field snapshot = call.body["snapshot_id"];
    // It destroys data, so an empty body must not pass for a choice.
    if (!call.body.has("snapshot_id")) {
        throw snapshot.error(Problem::Required,
                             "is required: a snapshot's id, or null for how the screen began");
    }
    const std::optional<std::string> id = snapshot.text(100);
    call.accept();
    const store::Operation operation = call.service.saves.reset(call.pass, id);
    call.note.row.summary = "reset to " + id.value_or("the start");
    return operation_begun(operation);
}

}  // namespace

Json template_json(const screens::Service& service, const store::SaveRow& row) {
    const screens::ScreenPtr source = service.registry.find(screens::Scope::whole_server(), row.screen_id);
    return save_json(row, "saving")
        .set("source_screen_id", source && !source->row().deleted_at ? Json(row.screen_id) : Json())
        .set("host", service.context.settings.host_name)
        .set("image", row.image)
        .set("os", name_of(row.shape.platform.os))
        .set("resources", resources_json(row.shape.resources))
        .set("desktop", size_json(row.shape.desktop))
        .set("screens_started", row.screens_started)
        .set("last_used_at", time_json(row.last_used_at));
}

void add_save_routes(Routes& routes) {
    using screens::Target;
    const std::string screen = "/v1/screens/{screen_id}";
    const std::string one_template = "/v1/templates/{template_id}";
    const screens::Access power{Permission::Power, Target::Screen};
    const screens::Access list{Permission::Read, Target::Screen, screens::InHold::Allowed};
    routes.insert(
        routes.end(),
        {
            {"POST", "/v1/templates", "createTemplate", power, Recorded::Yes, create_template},
            {"GET", "/v1/templates", "listTemplates", {Permission::Read}, Recorded::No, list_templates},
            {"GET", one_template, "getTemplate", {Permission::Read}, Recorded::No, get_template},
            {"DELETE", one_template, "deleteTemplate", {Permission::Power}, Recorded::No, delete_template},
            {"POST", screen + "/snapshots", "createSnapshot", power, Recorded::Yes, create_snapshot},
            {"GET", screen + "/snapshots", "listSnapshots", list, Recorded::No, list_snapshots},
            {"DELETE", screen + "/snapshots/{snapshot_id}", "deleteSnapshot", power, Recorded::Yes,
             delete_snapshot},
            {"POST", screen + "/reset", "resetScreen", power, Recorded::Yes, reset_screen},
        });
}

}  // namespace screenhost::api
