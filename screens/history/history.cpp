#include "screens/history/history.hpp"

#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/text.hpp"

namespace screenhost::screens {
namespace {

/// The memory to reserve for each byte of the rows' parameters, which a reply parses and writes out again.
constexpr std::size_t memory_per_params_byte = 8;

/// Masks and shortens a run's label, both for storing and for searching. The result is a valid `run` filter.
std::string run_label(const std::string& given, const Mask& secrets) {
    return clip(masked_if_whole(given, secrets), 100);
}

}  // namespace

void History::add_call(Screen& screen, CallNote note) {
    store::HistoryRow& row = note.row;
    if (!keeps_detail(screen)) {
        row.params.reset();
    } else if (!note.detailed_summary.empty()) {
        row.summary = std::move(note.detailed_summary);
    }
    row.kind = "call";
    row.id = new_id("evt");
    row.screen_id = screen.id();
    row.at = context_.clock.now();
    const Mask secrets = secrets_.of(screen.id());
    row.summary = clip(masked_if_whole(row.summary, secrets), 300);
    if (row.run) {
        row.run = run_label(*row.run, secrets);
    }
    // A deleted screen leaves the registry and gets no more ticks, so its later rows use a shared writer.
    if (screen.state() == State::Deleted && !screen.history.has_waiting_rows()) {
        calls_on_deleted_screens_.keep(std::move(row));
        tick();
        return screen.changes.notify();
    }
    screen.history.keep(std::move(row));
    screen.save_if_behind();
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
