#pragma once

#include <deque>
#include <mutex>

#include "store/store.hpp"

namespace screenhost::screens {

/// Writes one screen's calls and events to history, in order. Rows that find the disk full wait in memory.
class HistoryWriter {
public:
    explicit HistoryWriter(store::Store& store) : store_(store) {}
    ~HistoryWriter() { drop_oldest(std::ssize(waiting_)); }

    /// Runs `write_state` in one transaction with the event, if there is one, and with the events that wait.
    /// If this throws, nothing is stored.
    void store_with_state(const std::optional<store::HistoryRow>& event,
                          const std::function<void()>& write_state);
    /// Puts a row behind the rows that wait.
    void keep(store::HistoryRow row);
    /// Stores the calls that wait ahead of any event, while there is room. Returns whether it stored any.
    bool store_waiting_calls();

    bool has_waiting_rows() const {
        const std::scoped_lock lock(mutex_);
        return !waiting_.empty();
    }

    /// Returns the newest waiting event that says that control was taken, or has ended.
    std::optional<store::HistoryRow> waiting_control_event() const;

private:
    void drop_oldest(std::ptrdiff_t count);

    store::Store& store_;
    mutable std::mutex mutex_;
    std::deque<store::HistoryRow> waiting_;
};

}  // namespace screenhost::screens
