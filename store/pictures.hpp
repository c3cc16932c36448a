#pragma once

#include <deque>
#include <mutex>

#include "store/table.hpp"

namespace screenhost::store {

/// Keeps a row for each screenshot, and the images of some as files. A screenshot that equals its screen's
/// previous screenshot shares the earlier file.
class Pictures {
public:
    Pictures(Database& database, std::filesystem::path folder);

    /// Stores a screenshot. With no image, or no room for it, only the row is stored. If even that fails on a
    /// full disk, the row stays in memory, so that an action can still name the screenshot.
    void add(ScreenshotRow row, std::optional<std::string_view> image);
    std::optional<ScreenshotRow> find(const std::string& id);
    std::optional<std::string> image(const ScreenshotRow& row) const;

    /// Drops screenshots from before `oldest`, and the oldest images until the rest fit in `budget_bytes`.
    void prune(Time oldest, std::int64_t budget_bytes);

private:
    std::filesystem::path file_of(const ScreenshotRow& row) const {
        return folder_ / (row.image_id.value_or(row.id) + "." + row.format);
    }

    void store(ScreenshotRow row, std::optional<std::string_view> image);
    bool add_as_repeat(ScreenshotRow& row, std::string_view image);
    /// Removes the files of the rows that `choose` gives, and then runs the statement `change` on each row.
    /// Returns false if `choose` gave no rows.
    bool drop(const std::function<std::vector<ScreenshotRow>()>& choose, const std::string& change);

    Database& database_;
    Table<ScreenshotRow> table_;
    std::filesystem::path folder_;
    std::mutex mutex_;
    /// Each screen's last screenshot whose file is whole and is not being removed.
    std::map<std::string, ScreenshotRow> latest_;
    /// The most recent rows that could not be stored because the disk was full, oldest first.
    std::deque<ScreenshotRow> unstored_;
};

}  // namespace screenhost::store
