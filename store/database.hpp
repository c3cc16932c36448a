#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "common/embedded.hpp"
#include "store/records.hpp"

namespace screenhost {

/// The files in store/migrations/, in order.
std::span<const EmbeddedFile> migration_files();

}  // namespace screenhost

namespace screenhost::store {

using Value = std::variant<std::monostate, std::int64_t, std::string, Blob>;
using Values = std::vector<Value>;

/// The SQLite database. Any thread may use it, and several processes may have it open at once.
///
/// A write survives a crash of the process as soon as it returns, and a loss of power after sync().
/// So no call waits for the disk unless it has to, and readers never wait for writers.
class Database {
public:
    /// Brings the schema up to date: migration N takes it from version N-1 to N. `before_upgrade` is called
    /// if an existing database is about to be changed, and may throw to prevent that.
    Database(const std::filesystem::path& file, std::span<const EmbeddedFile> migrations,
             const std::function<void()>& before_upgrade = {});
    ~Database();

    // read() and write() return the rows that the statement gives.
    std::vector<Values> read(const std::string& sql, const Values& arguments = {});
    std::vector<Values> write(const std::string& sql, const Values& arguments = {});
    /// Runs a query whose result is a single number.
    std::int64_t read_number(const std::string& sql, const Values& arguments = {});

    /// The writes that `work` makes on this thread happen together or not at all. A nested transaction is
    /// part of the outer transaction.
    void transaction(const std::function<void()>& work);
    /// Splits up long work: repeats `step` while it returns true, and lets other writers run in between.
    void in_steps(const std::function<bool()>& step);
    static constexpr std::int64_t rows_per_step = 50;
    void sync();
    /// Writes a consistent copy of the database to a new file, without blocking writers.
    void copy_to(const std::filesystem::path& file);
    /// Moves the write-ahead log (WAL) into the main file, so that no writer has to do that work.
    void checkpoint();

private:
    class Connection;

    void migrate(std::span<const EmbeddedFile> migrations, const std::function<void()>& before_upgrade);

    std::filesystem::path file_;
    std::unique_ptr<Connection> writer_;
    bool in_transaction_ = false;
    std::unique_ptr<Connection> reader_;
    std::unique_ptr<Connection> checkpointer_;
    /// The writer's count of changes at the last checkpoint.
    std::int64_t checkpointed_ = -1;
};

}  // namespace screenhost::store
