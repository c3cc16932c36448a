#pragma once

#include "common/system/fd.hpp"
#include "store/pictures.hpp"
#include "store/table.hpp"
#include "store/versions.hpp"

namespace screenhost::store {

struct HistoryQuery {
    std::string screen_id;
    /// Rows older than this `seq`, newest first.
    std::optional<std::int64_t> before;
    /// Rows newer than this `seq`, oldest first.
    std::optional<std::int64_t> since;
    std::optional<std::string> run;
    std::optional<ActorType> actor;
    bool errors_only = false;
    int limit = 20;
};

struct HistoryRows {
    std::vector<HistoryRow> rows;
    /// Whether the query has more than these.
    bool more = false;
};

/// Returns the folder, which exists by then.
std::filesystem::path make_state_folder(const std::filesystem::path& folder);

/// Keeps other servers, and restores, out of a state folder. Nothing if one of them is there.
std::optional<Fd> lock_state_folder(const std::filesystem::path& folder);

inline constexpr const char* database_name = "screenhost.db";
/// Where the key to the secrets is, unless the operator keeps it elsewhere.
inline constexpr const char* secrets_key_name = "secrets.key";

/// The names of the settings.
namespace setting {
/// The mark on the server's VMs.
inline constexpr const char* instance = "instance";
/// The mark in its ids. Unlike the one above, a restore keeps it.
inline constexpr const char* id_mark = "id_mark";
/// It has a value once the host has joined a fleet.
inline constexpr const char* fleet = "fleet";
/// The fleet's other hosts as last known, as JSON.
inline constexpr const char* fleet_hosts = "fleet_hosts";
/// The host's boot during which a server last ran.
inline constexpr const char* host_boot = "host_boot";
/// A backup sets the first. The server has its guests write their caches out, and copies it to the second.
inline constexpr const char* flush_wanted = "flush_wanted";
inline constexpr const char* flush_done = "flush_done";
}  // namespace setting

/// Everything that the server keeps in its state folder, except disks.
class Store {
public:
    explicit Store(const std::filesystem::path& folder);

    Database database;
    Table<Key> keys{database};
    Table<User> users{database};
    Table<Session> sessions{database};
    Table<SecretRow> secrets{database};
    Table<ScreenRow> screens{database};
    Table<Operation> operations{database};
    Table<SaveRow> saves{database};
    Table<SpareRow> spares{database};
    Table<CommandRow> commands{database};
    Table<HistoryRow> history{database};
    Table<IdempotencyRow> idempotency{database};
    Versions versions{database};
    Pictures pictures;

    /// The setting's value, which is `initial` if it had none.
    std::string setting(const std::string& name, const std::string& initial);
    /// Empty if it has none.
    std::string read_setting(const std::string& name);
    void put_setting(const std::string& name, const std::string& value);

    /// Whether this host has, or had, the screen, or it can be another's in the fleet.
    bool may_know_screen(const std::string& id);
    bool is_in_fleet() { return !read_setting(setting::fleet).empty(); }
    std::vector<IdempotencyRow> idempotency_beyond(Time time);

    std::vector<Key> all_keys();
    std::optional<Key> key_by_hash(const std::string& hash);
    std::vector<Key> keys_before(std::optional<std::int64_t> before, int limit);
    std::vector<User> all_users();
    std::optional<User> user_by_name(const std::string& name);
    void end_sessions_of(const std::string& user_id);

    std::vector<SecretRow> all_secrets();
    /// The names and values that a screen's disk may hold, though they are not its secrets now.
    std::vector<SecretRow> old_secrets_of(const std::string& screen_id);
    std::vector<SecretRow> all_old_secrets();

    std::vector<ScreenRow> live_screens();
    /// Deleted screens whose disks are still kept, oldest first.
    std::vector<ScreenRow> kept_screens(Time deleted_by = Time::max());
    /// The same by `seq`, newest first.
    std::vector<ScreenRow> kept_screens_before(std::optional<std::int64_t> before, int limit);
    std::vector<ScreenRow> screens_with_disks();
    std::vector<Operation> operations_of(const std::string& screen_id, std::optional<std::int64_t> before,
                                         int limit);
    /// Newest first, and not those that are being deleted. A negative limit is none.
    std::vector<SaveRow> snapshots_of(const std::string& screen_id, std::optional<std::int64_t> before,
                                      int limit);
    /// Likewise.
    std::vector<SaveRow> templates();
    std::vector<SaveRow> all_saves();
    std::vector<SaveRow> unready_saves();
    std::vector<SpareRow> all_spares();
    std::vector<CommandRow> unfinished_commands();
    /// It gives fewer rows than the limit once their parameters have passed 1 MiB.
    HistoryRows find_history(const HistoryQuery& query);
    /// The newest row that says that control was taken, or has ended.
    std::optional<HistoryRow> last_control_event(const std::string& screen_id);
    /// The `seq` of the actor's newest row that succeeded or met a hold, if that is among the recent ones.
    std::optional<std::int64_t> last_row_by(const Actor& actor, const std::string& screen_id);

    /// Drops history, operations and deleted screens from before `records`, and ended commands
    /// from before `output`.
    void prune(Time now, Time records, Time output);
    /// Drops the output of the oldest commands until the rest fits. Output of a few lines does not count.
    void limit_output(std::int64_t budget_bytes);
};

}  // namespace screenhost::store
