#include "store/pictures.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include "common/fd.hpp"
#include "store/values.hpp"

namespace screenhost::store {

Pictures::Pictures(Database& database, std::filesystem::path folder)
    : database_(database), table_(database), folder_(std::move(folder)) {
    ::mkdir(folder_.c_str(), 0700);
}

std::filesystem::path Pictures::file_of(const ScreenshotRow& row) const {
    return folder_ / (row.id + "." + row.format);
}

// The row comes first, so that a crash leaves no file that pruning does not know.
void Pictures::add(ScreenshotRow row, std::optional<std::string_view> image) {
    if (image) {
        row.saved_bytes = image->size();
    }
    table_.put(row);
    if (!image) {
        return;
    }
    try {
        write_all(open_file(file_of(row), O_WRONLY | O_CREAT | O_EXCL), *image);
    } catch (const Error& error) {
        spdlog::warn("Screenshot {} is not saved: {}", row.id, error.what());
        drop_image(row);
    }
}

std::optional<std::string> Pictures::image(const ScreenshotRow& row) const {
    const Fd file(::open(file_of(row).c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) {
        return std::nullopt;
    }
    std::string bytes = read_all(file);
    return std::ssize(bytes) == row.saved_bytes ? std::optional(std::move(bytes)) : std::nullopt;
}

void Pictures::drop_image(ScreenshotRow row) {
    std::filesystem::remove(file_of(row));
    row.saved_bytes.reset();
    table_.put(std::move(row));
}

void Pictures::prune(Time oldest, std::int64_t budget_bytes) {
    std::int64_t used = std::get<std::int64_t>(
        database_.read("SELECT coalesce(sum(saved_bytes), 0) FROM screenshots WHERE saved_bytes IS NOT NULL")
            .at(0)
            .at(0));
    while (used > budget_bytes) {
        const auto rows = table_.select("WHERE saved_bytes IS NOT NULL ORDER BY seq LIMIT 1");
        if (rows.empty()) {
            break;
        }
        used -= rows[0].saved_bytes.value();
        drop_image(rows[0]);
    }
    const auto expired = [&] { return table_.select("WHERE captured_at < ? LIMIT 200", {to_value(oldest)}); };
    for (auto rows = expired(); !rows.empty(); rows = expired()) {
        for (const ScreenshotRow& row : rows) {
            std::filesystem::remove(file_of(row));
            table_.erase(row.id);
        }
    }
}

}  // namespace screenhost::store
