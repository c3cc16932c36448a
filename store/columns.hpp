#pragma once

#include <boost/describe.hpp>
#include <boost/mp11/algorithm.hpp>

#include "store/records.hpp"

// The fields that are stored in columns of the same name. columns() adds the other fields.
namespace screenhost::store {

BOOST_DESCRIBE_STRUCT(Key, (), (id, name, hash, permissions, screen_ids, created_at, expires_at, revoked_at))
BOOST_DESCRIBE_STRUCT(User, (), (id, name, password_hash, created_at))
BOOST_DESCRIBE_STRUCT(Session, (), (id, user_id, expires_at))
BOOST_DESCRIBE_STRUCT(ScreenRow, (),
                      (id, name, kind, color, labels, history_detail, image, template_id, parent_id, state,
                       state_reason, operation_id, has_disk, incarnation, boot_id, input_seq, hold,
                       keys_that_looked, person_pasted, has_secrets, created_by, created_at, updated_at,
                       last_action_at, ends_at, deleted_at))
BOOST_DESCRIBE_STRUCT(Operation, (),
                      (id, screen_id, kind, status, step, save_id, progress, from_memory, notice, error_code,
                       error_message, actor, request_id, created_at, updated_at, done_at))
BOOST_DESCRIBE_STRUCT(SaveRow, (),
                      (id, kind, state, screen_id, name, image, with_memory, has_secrets, size_bytes,
                       screens_started, last_used_at, created_at))
BOOST_DESCRIBE_STRUCT(SpareRow, (), (id))
BOOST_DESCRIBE_STRUCT(SecretRow, (), (id, sealed, screen_ids, updated_at))
BOOST_DESCRIBE_STRUCT(CommandRow, (),
                      (id, screen_id, incarnation, command, status, exit_code, signal, out_of_memory,
                       started_at, ended_at, duration_ms, secrets, interactive, on_terminal, private_to,
                       person_typed))
BOOST_DESCRIBE_STRUCT(PortRow, (),
                      (id, screen_id, port, access, url_secret, token_secret, created_by, created_at))
BOOST_DESCRIBE_STRUCT(ScreenshotRow, (),
                      (id, screen_id, incarnation, input_seq, format, captured_at, saved_bytes, image_id,
                       passed_on))
BOOST_DESCRIBE_STRUCT(HistoryRow, (),
                      (id, screen_id, at, kind, operation, actor, run, summary, params, result, duration_ms,
                       screenshot_id, request_id))
BOOST_DESCRIBE_STRUCT(IdempotencyRow, (), (id, fingerprint, expires_at, reply))

/// Calls `column(name, field)` for each column of the row's table except `seq`.
template <typename Row>
void columns(Row& row, auto&& column) {
    using Fields = boost::describe::describe_members<Row, boost::describe::mod_public>;
    boost::mp11::mp_for_each<Fields>([&](auto field) { column(field.name, row.*field.pointer); });
    if constexpr (requires { row.shape; }) {
        column("vcpu", row.shape.resources.vcpu);
        column("memory_mb", row.shape.resources.memory_mb);
        column("disk_gb", row.shape.resources.disk_gb);
        column("width", row.shape.desktop.width);
        column("height", row.shape.desktop.height);
        column("egress", row.shape.egress);
        column("allowed", row.shape.allowed);
        column("os", row.shape.platform.os);
        column("profile", row.shape.platform.profile);
    }
    if constexpr (std::is_same_v<Row, CommandRow>) {
        column("stdout_offset", row.out_offset);
        column("stderr_offset", row.err_offset);
        column("stdout", row.out);
        column("stderr", row.err);
    }
    if constexpr (std::is_same_v<Row, ScreenshotRow>) {
        column("width", row.size.width);
        column("height", row.size.height);
        column("space_width", row.space.width);
        column("space_height", row.space.height);
        column("desktop_width", row.desktop.width);
        column("desktop_height", row.desktop.height);
    }
}

}  // namespace screenhost::store
