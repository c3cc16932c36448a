#include "store/pictures.hpp"

#include <algorithm>
#include <array>

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include "common/system/fd.hpp"
#include "store/values.hpp"

namespace screenhost::store {
namespace {

/// `latest_` is cleared at this size, or deleted screens would pile up. A live screen then rewrites one file.
constexpr std::size_t most_screens_remembered = 2000;
constexpr std::size_t max_unstored_screenshots = 10'000;

constexpr const char* forget_image = "UPDATE screenshots SET saved_bytes = NULL WHERE id = ?";

/// Whether the file contains exactly `bytes`. Reading the page cache is several times faster than hashing,
/// and saves keeping a copy in memory.
bool file_holds(const std::filesystem::path& path, std::string_view bytes) {
    const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 64 << 10> piece;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    ssize_t got = 0;
    while ((got = ::read(file.get(), piece.data(), piece.size())) > 0) {
        if (!bytes.starts_with({piece.data(), static_cast<std::size_t>(got)})) {
            return false;
        }
        bytes.remove_prefix(got);
    }
    return got == 0 && bytes.empty();
}

}  // namespace

Pictures::Pictures(Database& database, std::filesystem::path folder)
    : database_(database), table_(database, "screenshots"), folder_(std::move(folder)) {
    ::mkdir(folder_.c_str(), 0700);
}

void Pictures::add(ScreenshotRow row, std::optional<std::string_view> image) {
    try {
        store(row, image);
    } catch (const Error& error) {
        if (error.code() != Code::NoCapacity) {
            throw;
        }
        const std::scoped_lock lock(mutex_);
        unstored_.push_back(std::move(row));
        if (unstored_.size() > max_unstored_screenshots) {
            unstored_.pop_front();
        }
    }
}

std::optional<ScreenshotRow> Pictures::find(const std::string& id) {
    if (std::optional<ScreenshotRow> row = table_.find(id)) {
        return row;
    }
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(unstored_, id, &ScreenshotRow::id);
    return found != unstored_.end() ? std::optional(*found) : std::nullopt;
}

// The row is written before the file, so that a crash cannot leave a file that pruning would never find.
void Pictures::store(ScreenshotRow row, std::optional<std::string_view> image) {
    if (!image) {
        table_.put(std::move(row));
        return;
    }
    row.saved_bytes = image->size();
    if (add_as_repeat(row, *image)) {
        return;
    }
    table_.put(row);
    try {
        write_all(open_file(file_of(row), O_WRONLY | O_CREAT | O_EXCL), *image);
    } catch (const Error& error) {
        spdlog::warn("Screenshot {} is not saved: {}", row.id, error.what());
        std::filesystem::remove(file_of(row));
        database_.write(forget_image, {row.id});
        return;
    }
    const std::scoped_lock lock(mutex_);
    if (latest_.size() >= most_screens_remembered) {
        latest_.clear();
    }
    latest_[row.screen_id] = row;
}

// Shares the previous screenshot's file if the image is the same. The newest row owns the file, and is pruned
// last, so the file is removed with the last row that uses it.
bool Pictures::add_as_repeat(ScreenshotRow& row, std::string_view image) {
    const std::scoped_lock lock(mutex_);
    const auto found = latest_.find(row.screen_id);
    if (found == latest_.end()) {
        return false;
    }
    ScreenshotRow& last = found->second;
    // Do not share the file if the clock was set back, since the new row would then be pruned first.
    if (last.saved_bytes != row.saved_bytes || last.format != row.format ||
        row.captured_at < last.captured_at || !file_holds(file_of(last), image)) {
        return false;
    }
    row.image_id = last.image_id.value_or(last.id);
    database_.transaction([&] {
        database_.write("UPDATE screenshots SET passed_on = 1 WHERE id = ?", {last.id});
        table_.put(row);
    });
    last = row;
    return true;
}

std::optional<std::string> Pictures::image(const ScreenshotRow& row) const {
    const Fd file(::open(file_of(row).c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) {
        return std::nullopt;
    }
    std::string bytes = read_all(file);
    return std::ssize(bytes) == row.saved_bytes ? std::optional(std::move(bytes)) : std::nullopt;
}

bool Pictures::drop(const std::function<std::vector<ScreenshotRow>()>& choose, const std::string& change) {
    std::vector<ScreenshotRow> rows;
    {
        // Once the chosen rows have left `latest_`, no new row can take over their files.
        const std::scoped_lock lock(mutex_);
        rows = choose();
        for (const ScreenshotRow& row : rows) {
            if (const auto last = latest_.find(row.screen_id);
                last != latest_.end() && last->second.id == row.id) {
                latest_.erase(last);
            }
        }
    }
    if (rows.empty()) {
        return false;
    }
    for (const ScreenshotRow& row : rows) {
        if (!row.passed_on) {
            std::filesystem::remove(file_of(row));
        }
    }
    database_.transaction([&] {
        for (const ScreenshotRow& row : rows) {
            database_.write(change, {row.id});
        }
    });
    return true;
}

void Pictures::prune(Time oldest, std::int64_t budget_bytes) {
    const auto expired = [&] {
        return table_.select("WHERE captured_at < ? ORDER BY captured_at LIMIT ?",
                             {to_value(oldest), Database::rows_per_step});
    };
    const auto over_budget = [&] {
        std::int64_t excess = database_.read_number("SELECT image_bytes FROM usage") - budget_bytes;
        std::vector<ScreenshotRow> rows;
        if (excess > 0) {
            rows = table_.select("WHERE saved_bytes IS NOT NULL ORDER BY seq LIMIT ?",
                                 {Database::rows_per_step});
        }
        auto end = rows.begin();
        for (; end != rows.end() && excess > 0; ++end) {
            excess -= end->passed_on ? 0 : end->saved_bytes.value();
        }
        rows.erase(end, rows.end());
        return rows;
    };
    database_.in_steps([&] { return drop(over_budget, forget_image); });
    database_.in_steps([&] { return drop(expired, "DELETE FROM screenshots WHERE id = ?"); });
}

}  // namespace screenhost::store
