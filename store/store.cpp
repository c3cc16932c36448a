#include "store/store.hpp"

#include <limits>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "common/crypto.hpp"
#include "common/json.hpp"
#include "common/text.hpp"

namespace screenhost::store {
namespace {

constexpr std::int64_t newest = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t most_params_in_a_page = 1 << 20;

void refuse_if_serving(const std::filesystem::path& folder) {
    if (!lock_state_folder(folder)) {
        throw Error(
            Code::OperationInProgress,
            fmt::format("An older screenhost is serving '{}', and this one would change its database. "
                        "Restart the server with this version first.",
                        folder.string()));
    }
}

}  // namespace

HistoryRow history_row(const Event& event, const std::string& screen_id, Time now) {
    const std::string kind(name_of(event.kind));
    return {.id = new_id("evt"),
            .screen_id = screen_id,
            .at = now,
            .kind = kind,
            .actor = event.actor,
            .summary = event.summary.empty() ? kind.substr(kind.find('.') + 1) : clip(event.summary, 300),
            .params = event.reason ? std::optional(fmt::format(R"({{"reason":"{}"}})", *event.reason))
                                   : std::nullopt};
}

std::filesystem::path make_state_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        throw Error(Code::InvalidArgument, "Cannot make the state folder '" + folder.string() + "': " +
                                               error.message() + ". Run as root, or choose another --state.");
    }
    return folder;
}

std::optional<Fd> lock_state_folder(const std::filesystem::path& folder) {
    Fd lock = open_file(folder, O_RDONLY | O_DIRECTORY);
    return ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::optional(std::move(lock)) : std::nullopt;
}

Store::Store(const std::filesystem::path& folder, Upgrade upgrade)
    : database(make_state_folder(folder) / database_name, migration_files(),
               [&] {
                   if (upgrade == Upgrade::UnlessServing) {
                       refuse_if_serving(folder);
                   }
               }),
      pictures(database, folder / "screenshots") {}

std::string Store::setting(const std::string& name, const std::string& initial) {
    const auto rows = database.write(
        "INSERT INTO settings VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value RETURNING value",
        {name, initial});
    return std::get<std::string>(rows.at(0).at(0));
}

std::string Store::read_setting(const std::string& name) {
    const auto rows = database.read("SELECT value FROM settings WHERE name = ?", {name});
    return rows.empty() ? "" : std::get<std::string>(rows[0].at(0));
}

void Store::put_setting(const std::string& name, const std::string& value) {
    database.write("REPLACE INTO settings VALUES (?, ?)", {name, value});
}

bool Store::may_know_screen(const std::string& id) {
    return screens.find(id) ||
           (is_id(id, "scr") &&
            read_setting(setting::fleet_hosts).find(Json(mark_of(id)).dump()) != std::string::npos);
}

std::vector<IdempotencyRow> Store::idempotency_beyond(Time time) {
    return idempotency.select("WHERE expires_at > ?", {to_value(time)});
}

std::vector<Key> Store::keys_before(std::optional<std::int64_t> before, int limit) {
    return keys.select("WHERE seq < ? ORDER BY seq DESC LIMIT ?", {before.value_or(newest), limit});
}

void Store::end_sessions_of(const std::string& user_id) {
    database.write("DELETE FROM sessions WHERE user_id = ?", {user_id});
}

std::vector<SecretRow> Store::old_secrets_of(const std::string& screen_id) {
    return rows_as<SecretRow>(
        database.read("SELECT name, sealed FROM old_secrets WHERE holder_id = ?", {screen_id}),
        &SecretRow::id, &SecretRow::sealed);
}

std::vector<SecretRow> Store::all_old_secrets() {
    return rows_as<SecretRow>(database.read("SELECT DISTINCT name, sealed FROM old_secrets"), &SecretRow::id,
                              &SecretRow::sealed);
}

std::vector<ScreenRow> Store::live_screens() {
    return screens.select("WHERE has_disk IN (0, 1) AND deleted_at IS NULL");
}

std::vector<ScreenRow> Store::kept_screens(Time deleted_by) {
    return screens.select("WHERE has_disk = 1 AND deleted_at <= ? ORDER BY deleted_at",
                          {to_value(deleted_by)});
}

std::vector<ScreenRow> Store::kept_screens_before(std::optional<std::int64_t> before, int limit) {
    return screens.select(
        "INDEXED BY screens_kept WHERE has_disk = 1 AND deleted_at IS NOT NULL AND seq < ? ORDER BY seq DESC "
        "LIMIT ?",
        {before.value_or(newest), limit});
}

std::vector<Operation> Store::operations_of(const std::string& screen_id, std::optional<std::int64_t> before,
                                            int limit) {
    return operations.select("WHERE screen_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?",
                             {screen_id, before.value_or(newest), limit});
}

std::vector<SaveRow> Store::snapshots_of(const std::string& screen_id, std::optional<std::int64_t> before,
                                         int limit) {
    return saves.select(
        "WHERE kind = 'snapshot' AND screen_id = ? AND seq < ? AND state <> 'deleting' ORDER BY seq DESC "
        "LIMIT ?",
        {screen_id, before.value_or(newest), limit});
}

std::vector<SaveRow> Store::templates() {
    return saves.select("WHERE kind = 'template' AND state <> 'deleting' ORDER BY seq DESC");
}

void Store::count_template_use(const std::string& id, Time now) {
    database.write("UPDATE saves SET screens_started = screens_started + 1, last_used_at = ? WHERE id = ?",
                   {to_value(now), id});
}

// Makes one indexed subquery for each type of actor. SQLite merges them, and stops at the limit.
HistoryRows Store::find_history(const HistoryQuery& query) {
    const char* by_run = query.errors_only ? "history_errors_by_run" : "history_by_run";
    const char* by_screen = query.errors_only ? "history_errors" : "history_by_actor";
    std::vector<std::string> ranges;
    for (const std::string_view actor : names_of(ActorType())) {
        if (!query.actor || name_of(*query.actor) == actor) {
            ranges.push_back(
                fmt::format("SELECT seq FROM history INDEXED BY {} WHERE screen_id = ?1 AND seq > ?2 AND "
                            "seq < ?3 AND actor ->> 'type' = '{}'{}{}",
                            query.run ? by_run : by_screen, actor, query.run ? " AND run = ?5" : "",
                            query.errors_only ? " AND result <> 'ok'" : ""));
        }
    }
    Values arguments{query.screen_id, query.since.value_or(0), query.before.value_or(newest),
                     query.limit + 1};
    if (query.run) {
        arguments.emplace_back(*query.run);
    }
    const std::string order = query.since ? "ORDER BY seq ASC" : "ORDER BY seq DESC";
    const std::vector<Values> sizes = database.read(
        fmt::format(
            "SELECT seq, coalesce(length(params), 0) FROM history WHERE seq IN ({0} {1} LIMIT ?4) {1}",
            fmt::join(ranges, " UNION ALL "), order),
        arguments);
    std::vector<std::int64_t> wanted;
    std::int64_t characters = 0;
    for (const Values& row : sizes) {
        if (std::ssize(wanted) < query.limit && characters <= most_params_in_a_page) {
            wanted.push_back(std::get<std::int64_t>(row.at(0)));
            characters += std::get<std::int64_t>(row.at(1));
        }
    }
    return {history.select("WHERE seq IN (SELECT value FROM json_each(?)) " + order,
                           {fmt::format("[{}]", fmt::join(wanted, ","))}),
            sizes.size() > wanted.size()};
}

std::optional<HistoryRow> Store::last_control_event(const std::string& screen_id) {
    return history.select_one(
        "INDEXED BY history_of_control WHERE screen_id = ? AND kind IN ('control.taken', 'control.released') "
        "ORDER BY seq DESC LIMIT 1",
        {screen_id});
}

std::optional<std::int64_t> Store::last_row_by(const Actor& actor, const std::string& screen_id) {
    const std::vector<Values> rows = database.read(
        "SELECT seq FROM (SELECT seq, actor, result FROM history INDEXED BY history_by_actor "
        "WHERE screen_id = ? AND actor ->> 'type' = ? ORDER BY seq DESC LIMIT 1000) "
        "WHERE actor ->> 'id' = ? AND result IN ('ok', 'CONTROL_HELD') ORDER BY seq DESC LIMIT 1",
        {screen_id, std::string(name_of(actor.type)), actor.id});
    return rows.empty() ? std::nullopt : std::optional(std::get<std::int64_t>(rows[0].at(0)));
}

std::vector<StoredEvent> Store::events_after(std::int64_t position) {
    return rows_as<StoredEvent>(
        database.read("SELECT position, kind, screen_id FROM events JOIN history ON seq = history_seq "
                      "WHERE position > ? ORDER BY position",
                      {position}),
        &StoredEvent::position, &StoredEvent::kind, &StoredEvent::screen_id);
}

std::int64_t Store::last_event_position() {
    return database.read_number("SELECT coalesce(max(position), 0) FROM events");
}

void Store::limit_output(std::int64_t budget_bytes) {
    const std::string drop_oldest =
        "UPDATE commands SET stdout_offset = stdout_offset + length(stdout), stdout = x'', "
        "stderr_offset = stderr_offset + length(stderr), stderr = x'' WHERE seq = "
        "(SELECT min(seq) FROM commands INDEXED BY commands_with_output "
        "WHERE length(stdout) + length(stderr) > 4096) RETURNING seq";
    database.in_steps([&] {
        return database.read_number("SELECT output_bytes FROM usage") > budget_bytes &&
               !database.write(drop_oldest).empty();
    });
}

void Store::prune(Time now, Time records, Time output) {
    idempotency.erase_before("expires_at", now);
    sessions.erase_before("expires_at", now);
    commands.erase_before("ended_at", output);
    history.erase_before("at", records);
    operations.erase_before("done_at", records);
    database.in_steps([&] {
        const auto gone =
            database.read("SELECT id FROM screens WHERE has_disk = 0 AND deleted_at < ? LIMIT ?",
                          {to_value(records), Database::rows_per_step});
        for (const Values& id : gone) {
            database.write("DELETE FROM saves WHERE kind = 'snapshot' AND screen_id = ?", id);
            database.write("DELETE FROM screens WHERE id = ?", id);
        }
        return !gone.empty();
    });
}

}  // namespace screenhost::store
