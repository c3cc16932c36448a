#include "screens/history/history.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"
#include "common/text.hpp"

namespace screenhost::screens {
namespace {

constexpr std::size_t max_unstored_rows = 10'000;
/// Beyond that many waiting rows, they wait without their parameters, which can be large.
constexpr std::size_t max_unstored_params = 100;
/// They are parsed, and written out again.
constexpr std::size_t memory_per_params_byte = 8;

/// As it is stored, and so as it is looked for. It fits the `run` of a query.
std::string run_label(const std::string& given, const Mask& secrets) {
    return clip(masked_if_whole(given, secrets), 100);
}

}  // namespace

bool History::keeps_detail(const Screen& screen) const {
    return context_.settings.history_detail && screen.row().history_detail;
}

void History::add_call(Screen& screen, CallNote note) {
    note.row.kind = "call";
    if (!keeps_detail(screen)) {
        note.row.params.reset();
    } else if (!note.detailed_summary.empty()) {
        note.row.summary = std::move(note.detailed_summary);
    }
    add(screen, std::move(note.row));
}

void History::add_event(Screen& screen, const std::string& kind, const Actor& actor,
                        const std::string& summary, const std::optional<std::string>& reason) {
    add(screen,
        {.kind = kind,
         .actor = actor,
         .summary = summary,
         .params = reason ? std::optional(fmt::format(R"({{"reason":"{}"}})", *reason)) : std::nullopt});
}

void History::add(Screen& screen, store::HistoryRow row) {
    row.id = new_id("evt");
    row.screen_id = screen.id();
    row.at = context_.clock.now();
    const Mask secrets = secrets_.of(screen.id());
    // A call's summary quotes its caller, and an event's can quote the guest.
    row.summary =
        clip(row.kind == "call" ? masked_if_whole(row.summary, secrets) : masked(row.summary, secrets), 300);
    if (row.run) {
        row.run = run_label(*row.run, secrets);
    }
    {
        const std::scoped_lock lock(mutex_);
        if (unstored_.size() >= max_unstored_params && row.kind == "call") {
            row.params.reset();
        }
        if (unstored_.size() < max_unstored_rows) {
            unstored_.push_back(std::move(row));
        } else {
            spdlog::error("The history of {} loses a row, as the host's disk is still full", screen.id());
        }
    }
    catch_up();
    screen.changes.notify();
}

void History::catch_up() {
    const std::scoped_lock lock(mutex_);
    for (; !unstored_.empty(); unstored_.pop_front()) {
        try {
            context_.store.history.put(unstored_.front());
        } catch (const std::exception& failure) {
            // Any other failure may be this row's own, so it is given up. The rest get another try.
            if (const Error error = as_error(failure); error.code() != Code::NoCapacity) {
                spdlog::error("Cannot add to the history of {}: {}", unstored_.front().screen_id,
                              error.what());
                unstored_.pop_front();
            }
            return;
        }
    }
}

std::optional<store::HistoryRow> History::last_control_event(const Screen& screen) {
    const std::scoped_lock lock(mutex_);
    const auto waiting =
        std::find_if(unstored_.rbegin(), unstored_.rend(), [&](const store::HistoryRow& row) {
            return row.screen_id == screen.id() &&
                   (row.kind == "control.taken" || row.kind == "control.released");
        });
    return waiting != unstored_.rend() ? *waiting : context_.store.last_control_event(screen.id());
}

std::int64_t History::last_seen_by(const Actor& actor, const Screen& screen) {
    const std::optional<std::int64_t> own = context_.store.last_row_by(actor, screen.id());
    return own ? *own : context_.store.last_control_event(screen.id()).value_or(store::HistoryRow()).seq;
}

std::optional<std::int64_t> History::position(const Screen& screen, const std::optional<std::string>& id,
                                              const std::string& field) const {
    if (!id) {
        return std::nullopt;
    }
    const std::optional<store::HistoryRow> row = context_.store.history.find(*id);
    if (!row || row->screen_id != screen.id()) {
        throw invalid(field, Problem::Malformed,
                      fmt::format("'{}' must be the id of a row in this screen's history.", field));
    }
    return row->seq;
}

Page<HistoryEntry> History::list(const Pass& pass, const HistoryRequest& request) const {
    store::HistoryQuery query = request.filter;
    query.screen_id = pass.screen().id();
    if (query.run) {
        query.run = run_label(*query.run, secrets_.of(query.screen_id));
    }
    query.since = position(pass.screen(), request.since_id, "since");
    // `after` continues the list in whichever direction it runs.
    if (const std::optional<std::int64_t> after = position(pass.screen(), request.after_id, "after")) {
        (query.since ? query.since : query.before) = after;
    }
    store::HistoryRows found;
    pass.screen().changes.wait(pass.budget().at_most(request.wait), [&] {
        found = context_.store.find_history(query);
        return !found.rows.empty();
    });
    std::vector<HistoryEntry> entries;
    std::size_t params_bytes = 0;
    for (store::HistoryRow& row : found.rows) {
        params_bytes += row.params ? row.params->size() : 0;
        const auto picture =
            row.screenshot_id ? context_.store.pictures.find(*row.screenshot_id) : std::nullopt;
        entries.push_back({std::move(row), picture && picture->saved_bytes});
    }
    pass.reserve_memory(memory_per_params_byte * params_bytes);
    return {std::move(entries), found.more};
}

SavedScreenshot History::screenshot(const Pass& pass, const std::string& id) const {
    const std::optional<store::ScreenshotRow> row = context_.store.pictures.find(id);
    if (row && row->screen_id == pass.screen().id()) {
        if (std::optional<std::string> bytes = context_.store.pictures.image(*row)) {
            return {*row, std::move(*bytes)};
        }
    }
    throw Error(Code::NotFound,
                "This screen has no saved screenshot with that id. Images are not saved while "
                "history detail is off, and the oldest make room for new ones.");
}

}  // namespace screenhost::screens
