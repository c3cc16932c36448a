#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "common/embedded.hpp"
#include "store/records.hpp"

namespace screenhost::store {

using Value = std::variant<std::monostate, std::int64_t, std::string, Blob>;
using Values = std::vector<Value>;

/// The SQLite file, for any thread and for several processes at once.
///
/// A write survives a crash of the process as soon as it returns, and a loss of power after sync().
/// So no call waits for the disk unless it has to, and readers never wait for writers.
class Database {
public:
    /// Brings the schema up to date: migration N takes it from version N-1 to N.
    Database(const std::filesystem::path& file, std::span<const EmbeddedFile> migrations);
    ~Database();

    /// Each returns the rows of its statement.
    std::vector<Values> read(const std::string& sql, const Values& arguments = {});
    std::vector<Values> write(const std::string& sql, const Values& arguments = {});
    /// For a statement that gives one.
    std::int64_t read_number(const std::string& sql);

    /// The writes that `work` makes on this thread happen together or not at all. One within another is
    /// part of it.
    void transaction(const std::function<void()>& work);
    /// For long work: repeats `step` while it returns true, and lets other writers in between.
    void in_steps(const std::function<bool()>& step);
    static constexpr std::int64_t rows_per_step = 50;
    void sync();
    /// Writes all that is committed at one instant to a new file, and holds up no writer.
    void copy_to(const std::filesystem::path& file);
    /// Moves the log into the main file, so that no writer has to.
    void checkpoint();

private:
    class Connection;

    void migrate(std::span<const EmbeddedFile> migrations);

    std::filesystem::path file_;
    std::unique_ptr<Connection> writer_;
    bool in_transaction_ = false;
    std::unique_ptr<Connection> reader_;
    std::unique_ptr<Connection> checkpointer_;
    /// The writer's count of changes at the last checkpoint.
    std::int64_t checkpointed_ = -1;
};

}  // namespace screenhost::store
