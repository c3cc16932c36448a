#include "store/table.hpp"

#include <fmt/format.h>

#include "store/columns.hpp"
#include "store/values.hpp"

namespace screenhost::store {

template <typename Row>
Table<Row>::Table(Database& database, const char* table_name) : database_(database), name_(table_name) {
    std::vector<std::string> names;
    std::vector<std::string> updates;
    Row row;
    columns(row, [&](const char* name, const auto& /*field*/) {
        names.emplace_back(name);
        updates.push_back(fmt::format("{0} = excluded.{0}", name));
    });
    const std::vector<char> marks(names.size(), '?');
    select_sql_ = fmt::format("SELECT seq, {} FROM {} ", fmt::join(names, ", "), name_);
    put_sql_ = fmt::format("INSERT INTO {} ({}) VALUES ({}) ON CONFLICT (id) DO UPDATE SET {} RETURNING seq",
                           name_, fmt::join(names, ", "), fmt::join(marks, ", "), fmt::join(updates, ", "));
}

template <typename Row>
std::int64_t Table<Row>::put(Row row) {
    Values values;
    columns(row, [&](const char* /*name*/, const auto& field) { values.push_back(to_value(field)); });
    return std::get<std::int64_t>(database_.write(put_sql_, values).at(0).at(0));
}

template <typename Row>
std::vector<Row> Table<Row>::select(const std::string& rest, const Values& arguments) {
    std::vector<Row> rows;
    for (Values& values : database_.read(select_sql_ + rest, arguments)) {
        Row& row = rows.emplace_back();
        auto value = values.begin();
        from_value(*value++, row.seq);
        columns(row, [&](const char* /*name*/, auto& field) { from_value(*value++, field); });
    }
    return rows;
}

template <typename Row>
void Table<Row>::erase_before(const std::string& column, Time limit) {
    const std::string sql =
        fmt::format("DELETE FROM {0} WHERE seq IN (SELECT seq FROM {0} WHERE {1} < ? LIMIT ?) RETURNING seq",
                    name_, column);
    database_.in_steps(
        [&] { return !database_.write(sql, {to_value(limit), Database::rows_per_step}).empty(); });
}

template class Table<Key>;
template class Table<User>;
template class Table<Session>;
template class Table<ScreenRow>;
template class Table<Operation>;
template class Table<SaveRow>;
template class Table<SpareRow>;
template class Table<SecretRow>;
template class Table<CommandRow>;
template class Table<PortRow>;
template class Table<ScreenshotRow>;
template class Table<HistoryRow>;
template class Table<IdempotencyRow>;

}  // namespace screenhost::store
