#pragma once

#include "store/database.hpp"

namespace screenhost::store {

/// Reads and writes the rows of one database table as `Row` structs.
template <typename Row>
class Table {
public:
    Table(Database& database, const char* table_name);

    /// Inserts the row or replaces the row that has its id, and returns its `seq`.
    std::int64_t put(Row row);
    std::optional<Row> find(const std::string& id) { return select_one("WHERE id = ?", {id}); }
    void erase(const std::string& id) { database_.write("DELETE FROM " + name_ + " WHERE id = ?", {id}); }

private:
    friend class Store;
    friend class Pictures;

    /// `rest` follows "SELECT … FROM table".
    std::vector<Row> select(const std::string& rest, const Values& arguments = {});

    std::optional<Row> select_one(const std::string& rest, const Values& arguments) {
        std::vector<Row> rows = select(rest, arguments);
        return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
    }

    /// Deletes the rows whose `column` is before `limit`, in small steps that let other writers in between.
    void erase_before(const std::string& column, Time limit);

    Database& database_;
    std::string name_;
    std::string select_sql_;
    std::string put_sql_;
};

}  // namespace screenhost::store
