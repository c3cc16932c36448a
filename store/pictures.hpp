#pragma once

#include <deque>
#include <mutex>

#include "store/table.hpp"

namespace screenhost::store {

/// Screenshots: a row for each, and for some the image, as a file. An image that equals the one before it on
/// its screen shares that one's file.
class Pictures {
public:
    Pictures(Database& database, std::filesystem::path folder);

    /// With no image, or no room for it, only the row is kept. With no room for that, it is kept in memory,
    /// so that an action can still name the screenshot.
    void add(ScreenshotRow row, std::optional<std::string_view> image);
    std::optional<ScreenshotRow> find(const std::string& id);
    std::optional<std::string> image(const ScreenshotRow& row) const;

    /// Drops the oldest images until the rest fit in `budget_bytes`, and all that is older than `oldest`.
    void prune(Time oldest, std::int64_t budget_bytes);

private:
    std::filesystem::path file_of(const ScreenshotRow& row) const;
    void store(ScreenshotRow row, std::optional<std::string_view> image);
    bool add_as_repeat(ScreenshotRow& row, std::string_view image);
    /// Removes the files of the rows that `choose` gives, and then stores `change` of each. False if it gave
    /// none.
    bool drop(const std::function<std::vector<ScreenshotRow>()>& choose, const std::string& change);

    Database& database_;
    Table<ScreenshotRow> table_;
    std::filesystem::path folder_;
    std::mutex mutex_;
    /// By screen: the last row whose file is whole, and is not being removed.
    std::map<std::string, ScreenshotRow> latest_;
    /// The latest of the rows that found the disk full, oldest first.
    std::deque<ScreenshotRow> unstored_;
};

}  // namespace screenhost::store
