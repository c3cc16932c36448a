#include "api/cluster.hpp"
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

Reply create_template(Call& call) {
    const std::string name = read_name(call.body.require("name")).value();
    call.summarize("save as a template");
    const auto reserved = call.cluster.reserve_name(fleet::Collection::Templates, name);
    return operation_begun(call.service.saves.create_template(call.pass, name));
}

Reply list_templates(Call& call) {
    return call.cluster.list_templates(call);
}

Reply get_template(Call& call) {
    return json_reply(template_json(
        call.service, call.service.saves.find_template(call.pass, call.path.at("template_id"))));
}

Reply delete_template(Call& call) {
    call.service.saves.delete_template(call.pass, call.path.at("template_id"));
    return {204};
}

Reply create_snapshot(Call& call) {
    const std::optional<std::string> name = call.body["name"].text();
    call.summarize("snapshot");
    return operation_begun(call.service.saves.create_snapshot(call.pass, name));
}

Reply list_snapshots(Call& call) {
    return page_reply(call.service.saves.snapshots(call.pass, page_position(call), page_limit(call)),
                      snapshot_json);
}

Reply delete_snapshot(Call& call) {
    const std::string& id = call.path.at("snapshot_id");
    call.service.saves.delete_snapshot(call.pass, id);
    call.summarize("delete " + id);
    return {204};
}

Reply reset_screen(Call& call) {
    const std::optional<std::string> id = call.body["snapshot_id"].text();
    const store::Operation operation = call.service.saves.reset(call.pass, id);
    call.summarize("reset to " + id.value_or("the start"));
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

Handlers save_handlers() {
    return {{"createTemplate", create_template}, {"listTemplates", list_templates},
            {"getTemplate", get_template},       {"deleteTemplate", delete_template},
            {"createSnapshot", create_snapshot}, {"listSnapshots", list_snapshots},
            {"deleteSnapshot", delete_snapshot}, {"resetScreen", reset_screen}};
}

}  // namespace screenhost::api
