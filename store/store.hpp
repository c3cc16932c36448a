#pragma once

#include "store/pictures.hpp"
#include "store/table.hpp"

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

/// Returns the folder, which exists by then.
std::filesystem::path make_state_folder(const std::filesystem::path& folder);

/// Everything that the server keeps in its state folder, except disks.
class Store {
public:
    explicit Store(const std::filesystem::path& folder);

    Database database;
    Table<Key> keys{database};
    Table<User> users{database};
    Table<Session> sessions{database};
    Table<ScreenRow> screens{database};
    Table<Operation> operations{database};
    Table<CommandRow> commands{database};
    Table<HistoryRow> history{database};
    Table<IdempotencyRow> idempotency{database};
    Pictures pictures;

    /// The setting's value, which is `initial` if it had none.
    std::string setting(const std::string& name, const std::string& initial);

    std::vector<Key> all_keys();
    std::optional<Key> key_by_hash(const std::string& hash);
    std::vector<Key> keys_before(std::optional<std::int64_t> before, int limit);
    std::vector<User> all_users();
    std::optional<User> user_by_name(const std::string& name);
    void end_sessions_of(const std::string& user_id);

    std::vector<ScreenRow> live_screens();
    /// Deleted screens whose disks are still kept, oldest first.
    std::vector<ScreenRow> kept_screens();
    std::vector<Operation> operations_of(const std::string& screen_id, std::optional<std::int64_t> before,
                                         int limit);
    std::vector<CommandRow> unfinished_commands();
    std::vector<HistoryRow> find_history(const HistoryQuery& query);

    /// Drops history, operations and deleted screens from before `records`, and ended commands
    /// from before `output`.
    void prune(Time now, Time records, Time output);
    /// Drops the output of the oldest commands until the rest fits. Output of a few lines does not count.
    void limit_output(std::int64_t budget_bytes);
};

}  // namespace screenhost::store
