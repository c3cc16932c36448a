#pragma once

#include "screens/access/gate.hpp"
#include "screens/secrets/secrets.hpp"

namespace screenhost::screens {

template <typename Item>
struct Page {
    std::vector<Item> items;
    bool more = false;

    /// Makes a page from the result of a query that asked for one item more than `limit`.
    static Page of(std::vector<Item> items, int limit) {
        const bool more = std::ssize(items) > limit;
        items.erase(more ? items.begin() + limit : items.end(), items.end());
        return {std::move(items), more};
    }
};

struct CallNote {
    store::HistoryRow row;
    /// Replaces `row.summary` if history keeps detail. Unlike that summary, it may quote the caller's text.
    std::string detailed_summary;
};

struct HistoryEntry {
    store::HistoryRow row;
    bool screenshot_saved = false;
};

struct HistoryRequest {
    /// History::list() fills in the filter's screen and positions.
    store::HistoryQuery filter;
    std::optional<std::string> after_id;
    std::optional<std::string> since_id;
    Seconds wait{0};
};

struct SavedScreenshot {
    store::ScreenshotRow row;
    std::string bytes;
};

/// Records the calls on each screen, with the screen's secrets masked, and lists them together with the
/// events that Screen::update() stores. A call still succeeds if its row cannot be stored.
class History {
public:
    History(const Context& context, const Secrets& secrets) : context_(context), secrets_(secrets) {}

    bool keeps_detail(const Screen& screen) const {
        return context_.settings.history_detail && screen.get(&ScreenRow::history_detail);
    }

    void add_call(Screen& screen, CallNote note);
    /// Retries storing the calls on deleted screens that were refused because the disk was full.
    void tick() { calls_on_deleted_screens_.store_waiting_calls(); }

    /// Returns the newest control.taken or control.released row. Its `seq` is 0 if it is not yet stored.
    std::optional<store::HistoryRow> last_control_event(const Screen& screen) {
        const std::optional<store::HistoryRow> waiting = screen.history.waiting_control_event();
        return waiting ? waiting : context_.store.last_control_event(screen.id());
    }

    /// Returns the `seq` of the actor's last call, or else of the last change of control. The actor is
    /// assumed to know of all changes of control up to there.
    std::int64_t last_seen_by(const Actor& actor, const Screen& screen) {
        const std::optional<std::int64_t> own = context_.store.last_row_by(actor, screen.id());
        return own ? *own : context_.store.last_control_event(screen.id()).value_or(store::HistoryRow()).seq;
    }

    Page<HistoryEntry> list(const Pass& pass, const HistoryRequest& request) const;
    SavedScreenshot screenshot(const Pass& pass, const std::string& id) const;

private:
    std::optional<std::int64_t> position(const Screen& screen, const std::optional<std::string>& id,
                                         const std::string& field) const;

    const Context& context_;
    const Secrets& secrets_;
    HistoryWriter calls_on_deleted_screens_{context_.store};
};

}  // namespace screenhost::screens
