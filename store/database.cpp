#include "store/database.hpp"

#include <mutex>
#include <thread>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include "common/chores.hpp"
#include "common/scope_guard.hpp"
#include "common/system/fd.hpp"

namespace screenhost::store {
namespace {

constexpr int busy_timeout_ms = 10'000;
/// in_steps() checkpoints after this many steps, well before SQLite would force a writer to do it.
constexpr int steps_per_checkpoint = 100;

void bind_value(SQLite::Statement& statement, int index, const Value& value) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
        statement.bind(index, *number);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
        statement.bindNoCopy(index, *text);
    } else if (const auto* blob = std::get_if<Blob>(&value)) {
        statement.bindNoCopy(index, blob->bytes.data(), static_cast<int>(blob->bytes.size()));
    } else {
        statement.bind(index);
    }
}

Value column_value(const SQLite::Column& column) {
    if (column.isNull()) {
        return {};
    }
    if (column.isInteger()) {
        return column.getInt64();
    }
    return column.isBlob() ? Value(Blob{column.getString()}) : Value(column.getString());
}

}  // namespace

class Database::Connection {
public:
    explicit Connection(const std::filesystem::path& file)
        : sqlite_(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX, busy_timeout_ms) {
        sqlite_.exec(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST;"
            "PRAGMA wal_autocheckpoint = 20000; PRAGMA journal_size_limit = 16777216");
    }

    std::vector<Values> run(const std::string& sql, const Values& arguments) {
        const auto lock = hold();
        try {
            return step(statements_.try_emplace(sql, sqlite_, sql).first->second, arguments);
        } catch (const SQLite::Exception& error) {
            if (means_full_disk(error)) {
                throw Error(Code::NoCapacity, "The host's disk is full. Free some space, then try again.")
                    .retry_after(60s);
            }
            throw;
        }
    }

    void run_script(std::string_view sql) { sqlite_.exec(std::string(sql)); }

    /// Rolls back, unless SQLite has already done so, as it does after errors such as a full disk.
    void roll_back() {
        if (sqlite3_get_autocommit(sqlite_.getHandle()) == 0) {
            run("ROLLBACK", {});
        }
    }

    std::int64_t changes() {
        const auto lock = hold();
        return sqlite3_total_changes64(sqlite_.getHandle());
    }

    std::unique_lock<std::recursive_mutex> hold() { return std::unique_lock(mutex_); }

private:
    /// SQLite reports an exceeded quota, or no room for the WAL's index, as a plain I/O error.
    bool means_full_disk(const SQLite::Exception& error) const {
        const int cause = sqlite3_system_errno(sqlite_.getHandle());
        return error.getErrorCode() == SQLITE_FULL ||
               (error.getErrorCode() == SQLITE_IOERR && (cause == ENOSPC || cause == EDQUOT));
    }

    static std::vector<Values> step(SQLite::Statement& statement, const Values& arguments) {
        const ScopeGuard reset([&] { statement.tryReset(); });
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            bind_value(statement, static_cast<int>(i) + 1, arguments[i]);
        }
        std::vector<Values> rows;
        while (statement.executeStep()) {
            Values& row = rows.emplace_back();
            for (int i = 0; i < statement.getColumnCount(); ++i) {
                row.push_back(column_value(statement.getColumn(i)));
            }
        }
        return rows;
    }

    std::recursive_mutex mutex_;
    SQLite::Database sqlite_;
    std::map<std::string, SQLite::Statement> statements_;
};

Database::Database(const std::filesystem::path& file, std::span<const EmbeddedFile> migrations,
                   const std::function<void()>& before_upgrade)
    : file_(file) {
    // Create the file with mode 0600, as SQLite would make it world-readable. The WAL gets the same mode.
    if (!std::filesystem::exists(file)) {
        open_file(file, O_WRONLY | O_CREAT, 0600);
    }
    try {
        writer_ = std::make_unique<Connection>(file);
        migrate(migrations, before_upgrade);
        reader_ = std::make_unique<Connection>(file);
        checkpointer_ = std::make_unique<Connection>(file);
    } catch (const SQLite::Exception& error) {
        throw Error(Code::Internal,
                    fmt::format("Cannot open the database '{}': {}.", file.string(), error.what()));
    }
}

Database::~Database() = default;

void Database::migrate(std::span<const EmbeddedFile> migrations,
                       const std::function<void()>& before_upgrade) {
    transaction([&] {
        auto version =
            static_cast<std::size_t>(std::get<std::int64_t>(write("PRAGMA user_version").at(0).at(0)));
        if (version > migrations.size()) {
            throw Error(
                Code::Internal,
                fmt::format("The database '{}' has format {}, but this screenhost knows only up to {}. "
                            "Upgrade screenhost.",
                            file_.string(), version, migrations.size()));
        }
        if (before_upgrade && version > 0 && version < migrations.size()) {
            before_upgrade();
        }
        for (; version < migrations.size(); ++version) {
            writer_->run_script(migrations[version].bytes);
            writer_->run_script(fmt::format("PRAGMA user_version = {}", version + 1));
        }
    });
}

std::vector<Values> Database::read(const std::string& sql, const Values& arguments) {
    return reader_->run(sql, arguments);
}

std::vector<Values> Database::write(const std::string& sql, const Values& arguments) {
    return writer_->run(sql, arguments);
}

std::int64_t Database::read_number(const std::string& sql, const Values& arguments) {
    return std::get<std::int64_t>(read(sql, arguments).at(0).at(0));
}

void Database::in_steps(const std::function<bool()>& step) {
    for (int done = 1; step(); ++done) {
        // Pause to let a waiting writer in. The mutex is not fair, so the next step would get it first.
        std::this_thread::sleep_for(200us);
        if (done % steps_per_checkpoint == 0) {
            checkpoint();
        }
    }
}

void Database::transaction(const std::function<void()>& work) {
    const auto lock = writer_->hold();
    if (in_transaction_) {
        return work();
    }
    write("BEGIN IMMEDIATE");
    in_transaction_ = true;
    const ScopeGuard end([&] { in_transaction_ = false; });
    ScopeGuard rollback([&] { writer_->roll_back(); });
    work();
    write("COMMIT");
    rollback.dismiss();
}

// Flushes the WAL by hand. `synchronous = FULL` would do so at every commit, and block other writers.
void Database::sync() {
    if (::fdatasync(open_file(file_.string() + "-wal", O_RDONLY).get()) != 0) {
        throw errno_error("Cannot write the database to disk");
    }
}

void Database::copy_to(const std::filesystem::path& file) {
    read("VACUUM INTO ?", {std::filesystem::absolute(file).string()});
}

void Database::checkpoint() {
    const auto lock = checkpointer_->hold();
    const std::int64_t changes = writer_->changes();
    if (changes == checkpointed_) {
        return;
    }
    checkpointer_->run("PRAGMA wal_checkpoint(PASSIVE)", {});
    checkpointed_ = changes;
    // The first write after a checkpoint restarts the WAL, and waits for the disk. Make a no-op write now, so
    // that no API call has to wait.
    best_effort("start the database's log anew", [this] { write("PRAGMA application_id = 0"); });
}

}  // namespace screenhost::store
