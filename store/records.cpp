#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/text.hpp"
#include "store/events.hpp"

namespace screenhost::store {

void Operation::finish(Time now, const std::optional<Error>& error) {
    status = error ? OperationStatus::Failed : OperationStatus::Succeeded;
    if (error) {
        error_code = error->code();
        error_message = error->what();
    }
    step.reset();
    progress.reset();
    done_at = updated_at = now;
}

HistoryRow history_row(const Event& event, const std::string& screen_id, Time now) {
    const std::string kind(name_of(event.kind));
    return {.id = new_id("evt"),
            .screen_id = screen_id,
            .at = now,
            .kind = kind,
            .actor = event.actor,
            .summary = event.summary.empty() ? kind.substr(kind.find('.') + 1) : clip(event.summary, 300),
            .params = event.reason ? std::optional(fmt::format(R"({{"reason":"{}"}})", *event.reason))
                                   : std::nullopt};
}

}  // namespace screenhost::store
