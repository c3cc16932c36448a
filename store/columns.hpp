#pragma once

#include "store/records.hpp"

// Which column holds which field. Each function calls `column(name, field)` for all but `seq`,
// and returns the table's name.
namespace screenhost::store {

const char* columns(Key& row, auto&& column) {
    column("id", row.id);
    column("name", row.name);
    column("hash", row.hash);
    column("permissions", row.permissions);
    column("screen_ids", row.screen_ids);
    column("created_at", row.created_at);
    column("expires_at", row.expires_at);
    column("revoked_at", row.revoked_at);
    return "keys";
}

const char* columns(User& row, auto&& column) {
    column("id", row.id);
    column("name", row.name);
    column("password_hash", row.password_hash);
    column("created_at", row.created_at);
    return "users";
}

const char* columns(Session& row, auto&& column) {
    column("id", row.id);
    column("user_id", row.user_id);
    column("expires_at", row.expires_at);
    return "sessions";
}

void shape_columns(Shape& shape, auto&& column) {
    column("vcpu", shape.resources.vcpu);
    column("memory_mb", shape.resources.memory_mb);
    column("disk_gb", shape.resources.disk_gb);
    column("width", shape.desktop.width);
    column("height", shape.desktop.height);
    column("egress", shape.egress);
    column("allowed", shape.allowed);
    column("os", shape.platform.os);
    column("profile", shape.platform.profile);
}

const char* columns(ScreenRow& row, auto&& column) {
    column("id", row.id);
    column("name", row.name);
    column("kind", row.kind);
    column("color", row.color);
    column("labels", row.labels);
    column("history_detail", row.history_detail);
    column("image", row.image);
    shape_columns(row.shape, column);
    column("template_id", row.template_id);
    column("parent_id", row.parent_id);
    column("state", row.state);
    column("state_reason", row.state_reason);
    column("operation_id", row.operation_id);
    column("has_disk", row.has_disk);
    column("incarnation", row.incarnation);
    column("boot_id", row.boot_id);
    column("input_seq", row.input_seq);
    column("hold", row.hold);
    column("keys_that_looked", row.keys_that_looked);
    column("person_pasted", row.person_pasted);
    column("has_secrets", row.has_secrets);
    column("created_by", row.created_by);
    column("created_at", row.created_at);
    column("updated_at", row.updated_at);
    column("last_action_at", row.last_action_at);
    column("ends_at", row.ends_at);
    column("deleted_at", row.deleted_at);
    return "screens";
}

const char* columns(Operation& row, auto&& column) {
    column("id", row.id);
    column("screen_id", row.screen_id);
    column("kind", row.kind);
    column("status", row.status);
    column("save_id", row.save_id);
    column("progress", row.progress);
    column("from_memory", row.from_memory);
    column("notice", row.notice);
    column("error_code", row.error_code);
    column("error_message", row.error_message);
    column("actor", row.actor);
    column("request_id", row.request_id);
    column("created_at", row.created_at);
    column("updated_at", row.updated_at);
    column("done_at", row.done_at);
    return "operations";
}

const char* columns(SaveRow& row, auto&& column) {
    column("id", row.id);
    column("kind", row.kind);
    column("state", row.state);
    column("screen_id", row.screen_id);
    column("name", row.name);
    column("image", row.image);
    shape_columns(row.shape, column);
    column("with_memory", row.with_memory);
    column("has_secrets", row.has_secrets);
    column("size_bytes", row.size_bytes);
    column("screens_started", row.screens_started);
    column("last_used_at", row.last_used_at);
    column("created_at", row.created_at);
    return "saves";
}

const char* columns(SpareRow& row, auto&& column) {
    column("id", row.id);
    return "spares";
}

const char* columns(SecretRow& row, auto&& column) {
    column("id", row.id);
    column("sealed", row.sealed);
    column("screen_ids", row.screen_ids);
    column("updated_at", row.updated_at);
    return "secrets";
}

const char* columns(CommandRow& row, auto&& column) {
    column("id", row.id);
    column("screen_id", row.screen_id);
    column("incarnation", row.incarnation);
    column("command", row.command);
    column("status", row.status);
    column("exit_code", row.exit_code);
    column("signal", row.signal);
    column("out_of_memory", row.out_of_memory);
    column("started_at", row.started_at);
    column("ended_at", row.ended_at);
    column("duration_ms", row.duration_ms);
    column("stdout_offset", row.out_offset);
    column("stderr_offset", row.err_offset);
    column("stdout", row.out);
    column("stderr", row.err);
    column("secrets", row.secrets);
    return "commands";
}

const char* columns(ScreenshotRow& row, auto&& column) {
    column("id", row.id);
    column("screen_id", row.screen_id);
    column("incarnation", row.incarnation);
    column("input_seq", row.input_seq);
    column("format", row.format);
    column("width", row.size.width);
    column("height", row.size.height);
    column("space_width", row.space.width);
    column("space_height", row.space.height);
    column("desktop_width", row.desktop.width);
    column("desktop_height", row.desktop.height);
    column("captured_at", row.captured_at);
    column("saved_bytes", row.saved_bytes);
    column("image_id", row.image_id);
    column("passed_on", row.passed_on);
    return "screenshots";
}

const char* columns(HistoryRow& row, auto&& column) {
    column("id", row.id);
    column("screen_id", row.screen_id);
    column("at", row.at);
    column("kind", row.kind);
    column("operation", row.operation);
    column("actor", row.actor);
    column("run", row.run);
    column("summary", row.summary);
    column("params", row.params);
    column("result", row.result);
    column("duration_ms", row.duration_ms);
    column("screenshot_id", row.screenshot_id);
    column("request_id", row.request_id);
    return "history";
}

const char* columns(IdempotencyRow& row, auto&& column) {
    column("id", row.id);
    column("fingerprint", row.fingerprint);
    column("expires_at", row.expires_at);
    column("reply", row.reply);
    return "idempotency";
}

}  // namespace screenhost::store
