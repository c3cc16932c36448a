#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "common/text.hpp"

namespace screenhost::cli {

using Rows = std::vector<std::vector<std::string>>;

/// Prints rows in aligned columns, with control characters replaced by '?'.
inline void print_table(Rows rows) {
    const auto is_control = [](char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0); };
    std::vector<std::size_t> widths(rows.at(0).size());
    for (auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            std::u32string cell = to_utf32(row[i]);
            std::ranges::replace_if(cell, is_control, U'?');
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
