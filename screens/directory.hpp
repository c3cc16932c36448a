#pragma once

#include "screens/history/history.hpp"
#include "screens/live/views.hpp"

namespace screenhost::screens {

struct ScreenView {
    ScreenRow row;
    Size desktop;
    machine::Health health;
    std::string region;
    std::optional<std::string> host;
    int viewers = 0;
    std::optional<Time> restorable_until;
    std::optional<Time> health_observed_at;
};

struct ScreenFilter {
    store::Labels labels;
    std::optional<State> state;
    std::optional<store::Kind> kind;
    /// Asks for the screens older than this `seq`.
    std::optional<std::int64_t> before;
    int limit = 20;
};

/// An edit changes only the fields that are set.
struct ScreenEdit {
    std::optional<std::string> name;
    std::optional<store::Color> color;
    std::optional<store::Labels> labels;
    std::optional<bool> history_detail;
    std::optional<std::optional<Time>> ends_at;
};

/// Looks up screens and their operations, and edits a screen's name, labels and other settings.
class Directory {
public:
    Directory(const Context& context, Registry& registry, const Views& views)
        : context_(context), registry_(registry), views_(views) {}

    ScreenView view(const Pass& pass) const { return view_of(pass.screen()); }
    ScreenView view_of(const Screen& screen) const;
    Page<ScreenView> list(const Pass& pass, const ScreenFilter& filter) const;
    ScreenView edit(const Pass& pass, const ScreenEdit& edit);

    /// Returns the operation. If it is still running, first waits up to `wait` for it to change.
    Operation operation(const Pass& pass, const std::string& id, Seconds wait) const;

    Page<Operation> operations(const Pass& pass, std::optional<std::int64_t> before, int limit) const {
        return Page<Operation>::of(context_.store.operations_of(pass.screen().id(), before, limit + 1),
                                   limit);
    }

private:
    std::vector<ScreenView> list_deleted(const Scope& scope, const ScreenFilter& filter) const;

    const Context& context_;
    Registry& registry_;
    const Views& views_;
};

}  // namespace screenhost::screens
