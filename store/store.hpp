#pragma once

#include "common/system/fd.hpp"
#include "store/events.hpp"
#include "store/pictures.hpp"
#include "store/table.hpp"
#include "store/versions.hpp"

namespace screenhost::store {

struct HistoryQuery {
    std::string screen_id;
    /// Asks for the rows older than this `seq`, newest first.
    std::optional<std::int64_t> before;
    /// Asks for the rows newer than this `seq`, oldest first.
    std::optional<std::int64_t> since;
    std::optional<std::string> run;
    std::optional<ActorType> actor;
    bool errors_only = false;
    int limit = 20;
};

struct HistoryRows {
    std::vector<HistoryRow> rows;
    bool more = false;
};

std::filesystem::path make_state_folder(const std::filesystem::path& folder);

/// Locks a state folder against other servers and restores. Returns nothing if it is already locked.
std::optional<Fd> lock_state_folder(const std::filesystem::path& folder);

inline constexpr const char* database_name = "screenhost.db";
/// The default name, in the state folder, of the file with the encryption key for secrets.
inline constexpr const char* secrets_key_name = "secrets.key";

/// The names of the settings.
namespace setting {
/// A tag that tells this server's VMs apart from other servers'.
inline constexpr const char* instance = "instance";
/// The tag inside the ids that this server makes. Restoring a backup keeps it, but changes `instance`.
inline constexpr const char* id_mark = "id_mark";
/// This setting has a value once the host has joined a fleet.
inline constexpr const char* fleet = "fleet";
/// The fleet's other hosts as last known, as JSON.
inline constexpr const char* fleet_hosts = "fleet_hosts";
/// The host's boot id when a server last ran. A different id means that the host has rebooted.
inline constexpr const char* host_boot = "host_boot";
/// A backup puts a token in `flush_wanted`. The server has its guests write their caches out, and then copies
/// the token to `flush_done`.
inline constexpr const char* flush_wanted = "flush_wanted";
inline constexpr const char* flush_done = "flush_done";
}  // namespace setting

/// When a database of an older format may be migrated.
enum class Upgrade {
    /// For a program that has locked the state folder, or works on a private copy.
    Always,
    /// Only if no server is using the folder. An older server would not survive the migration.
    UnlessServing,
};

/// Everything that the server keeps in its state folder, except disks.
class Store {
public:
    explicit Store(const std::filesystem::path& folder, Upgrade upgrade = Upgrade::Always);

    Database database;
    Table<Key> keys{database, "keys"};
    Table<User> users{database, "users"};
    Table<Session> sessions{database, "sessions"};
    Table<SecretRow> secrets{database, "secrets"};
    Table<ScreenRow> screens{database, "screens"};
    Table<Operation> operations{database, "operations"};
    Table<SaveRow> saves{database, "saves"};
    Table<SpareRow> spares{database, "spares"};
    Table<CommandRow> commands{database, "commands"};
    Table<PortRow> ports{database, "ports"};
    Table<HistoryRow> history{database, "history"};
    Table<IdempotencyRow> idempotency{database, "idempotency"};
    Versions versions{database};
    Pictures pictures;

    /// Returns the setting's value, and first stores `initial` if the setting has no value.
    std::string setting(const std::string& name, const std::string& initial);
    /// Returns an empty string if the setting has no value.
    std::string read_setting(const std::string& name);
    void put_setting(const std::string& name, const std::string& value);

    /// Whether this host has or had the screen, or the id's tag shows that another fleet host made it.
    bool may_know_screen(const std::string& id);
    bool is_in_fleet() { return !read_setting(setting::fleet).empty(); }
    std::vector<IdempotencyRow> idempotency_beyond(Time time);

    std::vector<Key> all_keys() { return keys.select("ORDER BY seq DESC"); }

    std::optional<Key> key_by_hash(const std::string& hash) {
        return keys.select_one("WHERE hash = ?", {hash});
    }

    std::vector<Key> keys_before(std::optional<std::int64_t> before, int limit);
    std::vector<User> all_users() { return users.select("ORDER BY name"); }

    std::optional<User> user_by_name(const std::string& name) {
        return users.select_one("WHERE name = ?", {name});
    }

    void end_sessions_of(const std::string& user_id);

    std::vector<SecretRow> all_secrets() { return secrets.select("ORDER BY id"); }
    /// Returns replaced or withdrawn secrets that the screen's disk may still hold.
    std::vector<SecretRow> old_secrets_of(const std::string& screen_id);
    std::vector<SecretRow> all_old_secrets();

    std::vector<ScreenRow> live_screens();
    /// Deleted screens whose disks are still kept, oldest first.
    std::vector<ScreenRow> kept_screens(Time deleted_by = Time::max());
    /// A page of the deleted screens whose disks are still kept, newest first by `seq`.
    std::vector<ScreenRow> kept_screens_before(std::optional<std::int64_t> before, int limit);
    std::vector<ScreenRow> screens_with_disks() { return screens.select("WHERE has_disk = 1"); }
    std::vector<Operation> operations_of(const std::string& screen_id, std::optional<std::int64_t> before,
                                         int limit);
    // These two lists are newest first, and omit saves that are being deleted. A negative limit means all.
    std::vector<SaveRow> snapshots_of(const std::string& screen_id, std::optional<std::int64_t> before,
                                      int limit);
    std::vector<SaveRow> templates();
    void count_template_use(const std::string& id, Time now);
    std::vector<SaveRow> all_saves() { return saves.select(""); }
    std::vector<SaveRow> unready_saves() { return saves.select("WHERE state <> 'ready'"); }
    std::vector<SpareRow> all_spares() { return spares.select(""); }
    std::vector<CommandRow> unfinished_commands() { return commands.select("WHERE ended_at IS NULL"); }

    std::vector<PortRow> ports_of(const std::string& screen_id) {
        return ports.select("WHERE screen_id = ? ORDER BY port", {screen_id});
    }

    /// Returns a page of history. The page ends early once its rows' parameters total more than 1 MiB.
    HistoryRows find_history(const HistoryQuery& query);
    /// Returns the screen's newest control.taken or control.released row.
    std::optional<HistoryRow> last_control_event(const std::string& screen_id);
    /// The `seq` of the actor's newest "ok" or CONTROL_HELD row, among the last 1,000 by actors of its type.
    std::optional<std::int64_t> last_row_by(const Actor& actor, const std::string& screen_id);
    /// The events of all screens after this position, oldest first.
    std::vector<StoredEvent> events_after(std::int64_t position);
    std::int64_t last_event_position();

    /// Drops history, operations and deleted screens older than `records`, and commands ended before
    /// `output`.
    void prune(Time now, Time records, Time output);
    /// Drops the oldest commands' output until the rest fits the budget. Outputs up to 4 KiB do not count.
    void limit_output(std::int64_t budget_bytes);
};

}  // namespace screenhost::store
