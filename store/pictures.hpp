#pragma once

#include "store/table.hpp"

namespace screenhost::store {

/// Screenshots: a row for each, and for some the image, as a file.
class Pictures {
public:
    Pictures(Database& database, std::filesystem::path folder);

    /// With no image, or no room for it, only the row is kept.
    void add(ScreenshotRow row, std::optional<std::string_view> image);
    std::optional<ScreenshotRow> find(const std::string& id) { return table_.find(id); }
    std::optional<std::string> image(const ScreenshotRow& row) const;

    /// Drops what is older than `oldest`, then the oldest images until the rest fit in `budget_bytes`.
    void prune(Time oldest, std::int64_t budget_bytes);

private:
    std::filesystem::path file_of(const ScreenshotRow& row) const;
    void drop_image(ScreenshotRow row);

    Database& database_;
    Table<ScreenshotRow> table_;
    std::filesystem::path folder_;
};

}  // namespace screenhost::store
