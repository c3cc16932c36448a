#include "cli/client/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "common/text.hpp"

namespace screenhost::cli {

void print_table(Rows rows) {
    std::vector<std::size_t> widths(rows.at(0).size());
    for (auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            std::u32string cell = to_utf32(valid_utf8(row[i]));
            std::replace_if(
                cell.begin(), cell.end(), [](char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0); },
                U'?');
            row[i] = to_utf8(cell);
            widths.at(i) = std::max(widths.at(i), cell.size());
        }
    }
    for (const auto& row : rows) {
        for (std::size_t i = 0; i + 1 < row.size(); ++i) {
            fmt::print("{:<{}}  ", row[i], widths[i]);
        }
        fmt::print("{}\n", row.back());
    }
}

}  // namespace screenhost::cli
