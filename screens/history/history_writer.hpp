#pragma once

#include <deque>
#include <mutex>

#include "store/store.hpp"

namespace screenhost::screens {

/// Writes one screen's calls and events to history, in order. While the disk is full, rows wait in memory.
class HistoryWriter {
public:
    explicit HistoryWriter(store::Store& store) : store_(store) {}
    ~HistoryWriter() { drop_oldest(std::ssize(waiting_)); }

    /// Runs `write_state` in one transaction that also stores any waiting events and `event`, if given. If
    /// this throws, nothing is stored.
    void store_with_state(const std::optional<store::HistoryRow>& event,
                          const std::function<void()>& write_state);
    /// Queues a row to be stored after the rows that are already waiting.
    void keep(store::HistoryRow row);
    /// Stores waiting calls, up to the first waiting event or failure. Returns whether it stored any.
    bool store_waiting_calls();

    bool has_waiting_rows() const {
        const std::scoped_lock lock(mutex_);
        return !waiting_.empty();
    }

    /// Returns the newest control.taken or control.released event that is waiting to be stored.
    std::optional<store::HistoryRow> waiting_control_event() const;

private:
    void drop_oldest(std::ptrdiff_t count);

    store::Store& store_;
    mutable std::mutex mutex_;
    std::deque<store::HistoryRow> waiting_;
};

}  // namespace screenhost::screens
