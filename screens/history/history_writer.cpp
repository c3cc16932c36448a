#include "screens/history/history_writer.hpp"

#include <atomic>

#include <spdlog/spdlog.h>

namespace screenhost::screens {
namespace {

constexpr std::ptrdiff_t max_waiting_rows = 10'000;
/// Once this many rows are waiting to be stored, new calls lose their parameters, which can be large.
constexpr std::ptrdiff_t max_waiting_params = 100;
/// Counts the waiting rows of all screens together. Both limits above apply to this count.
std::atomic<std::ptrdiff_t> rows_waiting_on_server = 0;

bool is_event(const store::HistoryRow& row) {
    return row.kind != "call";
}

}  // namespace

void HistoryWriter::store_with_state(const std::optional<store::HistoryRow>& event,
                                     const std::function<void()>& write_state) {
    const std::scoped_lock lock(mutex_);
    // Leave out the calls queued after the last event, so the state may still fit on a nearly full disk.
    const auto end =
        event ? waiting_.end() : std::find_if(waiting_.rbegin(), waiting_.rend(), is_event).base();
    store_.database.transaction([&] {
        write_state();
        std::for_each(waiting_.begin(), end, [&](const store::HistoryRow& row) { store_.history.put(row); });
        if (event) {
            store_.history.put(*event);
        }
    });
    drop_oldest(end - waiting_.begin());
}

void HistoryWriter::keep(store::HistoryRow row) {
    const std::scoped_lock lock(mutex_);
    // Events get twice the limit, so that a flood of calls does not crowd them out.
    if (rows_waiting_on_server >= (is_event(row) ? 2 : 1) * max_waiting_rows) {
        spdlog::error("The history of {} loses a row, as the host's disk is still full", row.screen_id);
        return;
    }
    if (!is_event(row) && rows_waiting_on_server >= max_waiting_params) {
        row.params.reset();
    }
    waiting_.push_back(std::move(row));
    ++rows_waiting_on_server;
}

bool HistoryWriter::store_waiting_calls() {
    const std::scoped_lock lock(mutex_);
    bool stored = false;
    for (; !waiting_.empty() && !is_event(waiting_.front()); drop_oldest(1)) {
        try {
            store_.history.put(waiting_.front());
            stored = true;
        } catch (const std::exception& failure) {
            // A failure other than a full disk may be caused by the row itself, so drop the row.
            if (const Error error = as_error(failure); error.code() != Code::NoCapacity) {
                spdlog::error("Cannot add to the history of {}: {}", waiting_.front().screen_id,
                              error.what());
                drop_oldest(1);
            }
            break;
        }
    }
    return stored;
}

std::optional<store::HistoryRow> HistoryWriter::waiting_control_event() const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::find_if(waiting_.rbegin(), waiting_.rend(), [](const store::HistoryRow& row) {
        return row.kind.starts_with("control.");
    });
    return found != waiting_.rend() ? std::optional(*found) : std::nullopt;
}

void HistoryWriter::drop_oldest(std::ptrdiff_t count) {
    waiting_.erase(waiting_.begin(), waiting_.begin() + count);
    rows_waiting_on_server -= count;
}

}  // namespace screenhost::screens
