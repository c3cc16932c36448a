#pragma once

#include "screens/operations/lifecycle.hpp"

namespace screenhost::screens {

/// Manages "saves": snapshots, which are removed with their screen's disk, and templates, which outlive it.
class Saves {
public:
    static constexpr int max_templates = 1000;

    Saves(const OperationServices& services, Lifecycle& lifecycle)
        : services_(services), store_(services.context.store), lifecycle_(lifecycle) {}

    Operation create_snapshot(const Pass& pass, const std::optional<std::string>& name) {
        return create(pass, store::SaveKind::Snapshot, name);
    }

    Page<store::SaveRow> snapshots(const Pass& pass, std::optional<std::int64_t> before, int limit) const {
        return Page<store::SaveRow>::of(store_.snapshots_of(pass.screen().id(), before, limit + 1), limit);
    }

    void delete_snapshot(const Pass& pass, const std::string& id);
    /// Resets the screen to a snapshot or, with none, to how it was created. Defined in reset.cpp.
    Operation reset(const Pass& pass, const std::optional<std::string>& snapshot_id);

    Operation create_template(const Pass& pass, const std::string& name) {
        return create(pass, store::SaveKind::Template, name);
    }

    Page<store::SaveRow> templates(const Pass& pass, std::optional<std::int64_t> before, int limit) const;
    store::SaveRow find_template(const Pass& pass, const std::string& id) const;
    void delete_template(const Pass& pass, const std::string& id);

    /// Removes what is left of saves that were given up, or whose removal was cut short.
    void sweep();

private:
    Operation create(const Pass& pass, store::SaveKind kind, const std::optional<std::string>& name);
    /// `find` returns the save, or throws if the save cannot be removed.
    void remove(const std::function<store::SaveRow()>& find);

    const OperationServices& services_;
    store::Store& store_;
    Lifecycle& lifecycle_;
};

/// A snapshot or template whose files cannot be removed while this object exists.
struct PinnedSave {
    store::SaveRow row;
    Pins::Pin pin;
};

/// Throws NOT_FOUND, or OPERATION_IN_PROGRESS while the save is being made. `owner` is a snapshot's screen.
PinnedSave pin_save(const OperationServices& services, store::SaveKind kind, const std::string& id,
                    const std::optional<std::string>& owner = {});

void remove_if_unready(const OperationServices& services, const std::string& id);

/// Copies a template or snapshot as a new screen's first save, leaving out memory that may hold a secret.
void copy_as_first_save(const Context& context, const std::string& save_id, const std::string& screen_id);

}  // namespace screenhost::screens
