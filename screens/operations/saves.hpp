#pragma once

#include "screens/operations/lifecycle.hpp"

namespace screenhost::screens {

/// Snapshots, which belong to a screen and go with its disk, and templates, which stand alone.
class Saves {
public:
    static constexpr int max_templates = 1000;

    Saves(const OperationServices& services, Lifecycle& lifecycle, Pool& pool)
        : services_(services), store_(services.context.store), lifecycle_(lifecycle), pool_(pool) {}

    Operation create_snapshot(const Pass& pass, const std::optional<std::string>& name);
    Page<store::SaveRow> snapshots(const Pass& pass, std::optional<std::int64_t> before, int limit) const;
    void delete_snapshot(const Pass& pass, const std::string& id);
    /// With no snapshot, to how the screen began.
    Operation reset(const Pass& pass, const std::optional<std::string>& snapshot_id);

    Operation create_template(const Pass& pass, const std::string& name);
    Page<store::SaveRow> templates(const Pass& pass, std::optional<std::int64_t> before, int limit) const;
    store::SaveRow find_template(const Pass& pass, const std::string& id) const;
    void delete_template(const Pass& pass, const std::string& id);

    /// Removes what is left of saves that were given up, or whose removal was cut short.
    void sweep();

private:
    Operation create(const Pass& pass, store::SaveKind kind, const std::optional<std::string>& name);
    void remove(const std::function<store::SaveRow()>& find);

    const OperationServices& services_;
    store::Store& store_;
    Lifecycle& lifecycle_;
    Pool& pool_;
};

// These throw NOT_FOUND, or OPERATION_IN_PROGRESS while it is being saved.
store::SaveRow ready_snapshot(const Context& context, const Screen& screen, const std::string& id);
store::SaveRow ready_template(const Context& context, const std::string& id);

void remove_if_unready(const OperationServices& services, const std::string& id);
/// All that a screen has on the host: its disk, its snapshots, and the save of how it began, which has its
/// id.
void remove_files_of(const Context& context, const std::string& screen_id);

/// Makes a template or a snapshot the save that a new screen begins with. Memory that may hold a secret stays
/// behind.
void begin_from(const Context& context, const std::string& save_id, const std::string& screen_id);

}  // namespace screenhost::screens
