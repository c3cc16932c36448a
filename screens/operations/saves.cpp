#include "screens/operations/saves.hpp"

#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "common/text.hpp"

namespace screenhost::screens {

using store::SaveKind;
using store::SaveRow;
using store::SaveState;

namespace {

SaveRow existing_save(const Context& context, SaveKind kind, const std::string& id,
                      const std::optional<std::string>& owner = {}) {
    std::optional<SaveRow> row = context.store.saves.find(id);
    if (!row || row->kind != kind || row->state == SaveState::Deleting ||
        owner.value_or(row->screen_id) != row->screen_id) {
        throw Error(Code::NotFound,
                    fmt::format("{} no {} '{}'. List them for their ids.",
                                owner ? "This screen has" : "There is", name_of(kind), clip(id, 40)));
    }
    return std::move(*row);
}

SaveRow require_ready(SaveRow row) {
    if (row.state != SaveState::Ready) {
        throw Error(Code::OperationInProgress,
                    fmt::format("The {} is still being saved. Wait for its operation.", name_of(row.kind)))
            .retry_after(2s);
    }
    return row;
}

SaveRow require_files(const Context& context, SaveRow row) {
    if (!context.host.find_save(row.id)) {
        throw Error(Code::NotFound,
                    fmt::format("The files of this {} are missing. Restore them from a backup, or delete it.",
                                name_of(row.kind)));
    }
    return row;
}

void remove_save(const Context& context, const std::string& id) {
    context.host.remove_save(id);
    context.store.saves.erase(id);
}

}  // namespace

SaveRow ready_snapshot(const Context& context, const Screen& screen, const std::string& id) {
    return require_files(context, require_ready(existing_save(context, SaveKind::Snapshot, id, screen.id())));
}

SaveRow ready_template(const Context& context, const std::string& id) {
    return require_files(context, require_ready(existing_save(context, SaveKind::Template, id)));
}

void begin_from(const Context& context, const std::string& save_id, const std::string& screen_id) {
    const std::optional<SaveRow> save = context.store.saves.find(save_id);
    if (save && !save->has_secrets) {
        context.host.copy_save(save_id, screen_id);
    } else {
        context.host.copy_saved_disk(save_id, screen_id);
    }
}

void remove_if_unready(const OperationServices& services, const std::string& id) {
    const auto lock = services.admission.lock();
    if (const std::optional<SaveRow> row = services.context.store.saves.find(id);
        row && row->state != SaveState::Ready) {
        remove_save(services.context, id);
    }
}

void remove_files_of(const Context& context, const std::string& screen_id) {
    context.host.remove_disk(screen_id);
    context.host.remove_save(screen_id);
    for (const SaveRow& snapshot : context.store.snapshots_of(screen_id, std::nullopt, -1)) {
        context.host.remove_save(snapshot.id);
        // A row that is left goes when its screen's does.
        const ScopeGuard even_on_a_full_disk([&] { context.store.saves.erase(snapshot.id); });
    }
}

Operation Saves::create(const Pass& pass, SaveKind kind, const std::optional<std::string>& name) {
    const bool snapshot = kind == SaveKind::Snapshot;
    const std::string id = new_id(snapshot ? "snap" : "tpl", mark_of(pass.screen().id()));
    return lifecycle_.save(pass, snapshot ? OperationKind::SaveSnapshot : OperationKind::SaveTemplate, id,
                           [&](const ScreenRow& screen) {
                               store_.saves.put({.id = id,
                                                 .kind = kind,
                                                 .screen_id = screen.id,
                                                 .name = name,
                                                 .image = screen.image,
                                                 .shape = screen.shape,
                                                 .with_memory = (screen.state == State::Running ||
                                                                 screen.state == State::Paused) &&
                                                                (snapshot || !screen.has_secrets),
                                                 .has_secrets = screen.has_secrets,
                                                 .created_at = services_.context.clock.now()});
                           });
}

Operation Saves::create_snapshot(const Pass& pass, const std::optional<std::string>& name) {
    return create(pass, SaveKind::Snapshot, name);
}

Operation Saves::create_template(const Pass& pass, const std::string& name) {
    const auto lock = services_.admission.lock();
    const std::vector<SaveRow> all = store_.templates();
    if (std::any_of(all.begin(), all.end(), [&](const SaveRow& other) { return other.name == name; })) {
        throw invalid("name", Problem::Conflict,
                      fmt::format("A template named '{}' exists already. Choose another name.", name));
    }
    if (all.size() >= max_templates) {
        throw Error(Code::QuotaExceeded,
                    fmt::format("This server has its limit of {} templates. Delete one.", max_templates));
    }
    return create(pass, SaveKind::Template, name);
}

Page<SaveRow> Saves::snapshots(const Pass& pass, std::optional<std::int64_t> before, int limit) const {
    return Page<SaveRow>::of(store_.snapshots_of(pass.screen().id(), before, limit + 1), limit);
}

Page<SaveRow> Saves::templates(const Pass& pass, std::optional<std::int64_t> before, int limit) const {
    std::vector<SaveRow> rows = store_.templates();
    std::erase_if(rows, [&](const SaveRow& row) {
        return !pass.scope().covers(row.screen_id) || (before && row.seq >= *before);
    });
    return Page<SaveRow>::of(std::move(rows), limit);
}

SaveRow Saves::find_template(const Pass& pass, const std::string& id) const {
    SaveRow row = existing_save(services_.context, SaveKind::Template, id);
    pass.scope().require(row.screen_id);
    return row;
}

void Saves::delete_snapshot(const Pass& pass, const std::string& id) {
    remove([&] {
        // A reset may yet have to be repeated.
        if (const Status status = pass.screen().status(); status.busy() && status.operation->save_id == id) {
            refuse_if_busy(status);
        }
        return require_ready(existing_save(services_.context, SaveKind::Snapshot, id, pass.screen().id()));
    });
}

void Saves::delete_template(const Pass& pass, const std::string& id) {
    remove([&] { return require_ready(find_template(pass, id)); });
    pool_.forget_template(id);
}

void Saves::remove(const std::function<SaveRow()>& find) {
    auto lock = services_.admission.lock();
    SaveRow row = find();
    row.state = SaveState::Deleting;
    try {
        store_.saves.put(row);
        store_.database.sync();
        lock.unlock();
    } catch (const Error& error) {
        // This is how room is made on a disk that is too full to record it.
        if (error.code() != Code::NoCapacity) {
            throw;
        }
    }
    remove_save(services_.context, row.id);
}

Operation Saves::reset(const Pass& pass, const std::optional<std::string>& snapshot_id) {
    const auto lock = services_.admission.lock();
    if (snapshot_id) {
        ready_snapshot(services_.context, pass.screen(), *snapshot_id);
    } else if (const ScreenRow row = pass.screen().row(); !row.parent_id) {
        pool_.want_boot_save({row.image, row.template_id, row.shape});
    }
    return lifecycle_.reset(pass, snapshot_id);
}

void Saves::sweep() {
    for (const SaveRow& unready : store_.unready_saves()) {
        const ScreenPtr screen = services_.registry.find(Scope::whole_server(), unready.screen_id);
        if (!screen || !screen->status().is_saving(unready.id)) {
            remove_if_unready(services_, unready.id);
        }
    }
}

}  // namespace screenhost::screens
