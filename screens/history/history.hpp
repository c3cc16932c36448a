#pragma once

#include <deque>
#include <mutex>

#include "screens/access/gate.hpp"
#include "screens/secrets/secrets.hpp"

namespace screenhost::screens {

template <typename Item>
struct Page {
    std::vector<Item> items;
    bool more = false;

    /// From a query that asked for one more than `limit`.
    static Page of(std::vector<Item> items, int limit) {
        const bool more = std::ssize(items) > limit;
        items.erase(more ? items.begin() + limit : items.end(), items.end());
        return {std::move(items), more};
    }
};

/// What history says about a call.
struct CallNote {
    store::HistoryRow row;
    /// Replaces the summary where detail is kept. Unlike the summary, it may quote the caller's text.
    std::string detailed_summary;
};

struct HistoryEntry {
    store::HistoryRow row;
    bool screenshot_saved = false;
};

struct HistoryRequest {
    /// Without its screen and positions.
    store::HistoryQuery filter;
    std::optional<std::string> after_id;
    std::optional<std::string> since_id;
    Seconds wait{0};
};

struct SavedScreenshot {
    store::ScreenshotRow row;
    std::string bytes;
};

/// The record of what was done on each screen, with its secrets masked. A row that cannot be stored fails no
/// call.
class History {
public:
    History(const Context& context, const Secrets& secrets) : context_(context), secrets_(secrets) {}

    bool keeps_detail(const Screen& screen) const;

    void add_call(Screen& screen, CallNote note);
    /// `reason` is a plain word, which becomes the row's one parameter.
    void add_event(Screen& screen, const std::string& kind, const Actor& actor, const std::string& summary,
                   const std::optional<std::string>& reason = {});

    /// Stores the rows that found the disk full, if there is room now.
    void catch_up();

    /// The newest row that says that control was taken, or has ended. Its `seq` is 0 until it has been
    /// stored.
    std::optional<store::HistoryRow> last_control_event(const Screen& screen);
    /// A `seq` up to which the actor knows the screen's holds: that of its last call, or else the present.
    std::int64_t last_seen_by(const Actor& actor, const Screen& screen);

    Page<HistoryEntry> list(const Pass& pass, const HistoryRequest& request) const;
    SavedScreenshot screenshot(const Pass& pass, const std::string& id) const;

private:
    void add(Screen& screen, store::HistoryRow row);
    std::optional<std::int64_t> position(const Screen& screen, const std::optional<std::string>& id,
                                         const std::string& field) const;

    const Context& context_;
    const Secrets& secrets_;
    std::mutex mutex_;
    /// Oldest first.
    std::deque<store::HistoryRow> unstored_;
};

}  // namespace screenhost::screens
