#include "screens/operations/snapshots_and_templates.hpp"

#include "common/text.hpp"

namespace screenhost::screens {

using store::SaveKind;
using store::SaveRow;
using store::SaveState;

namespace {

Error no_such_save(SaveKind kind, const std::string& id) {
    return Error(Code::NotFound, fmt::format("{} no {} '{}'. List them for their ids.",
                                             kind == SaveKind::Snapshot ? "This screen has" : "There is",
                                             name_of(kind), clip(id, 40)));
}

SaveRow existing_save(const Context& context, SaveKind kind, const std::string& id,
                      const std::optional<std::string>& owner = {}) {
    std::optional<SaveRow> row = context.store.saves.find(id);
    if (!row || row->kind != kind || row->state == SaveState::Deleting ||
        owner.value_or(row->screen_id) != row->screen_id) {
        throw no_such_save(kind, id);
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

void require_room_for_template(store::Store& store, const std::string& name) {
    const std::vector<SaveRow> all = store.templates();
    if (std::ranges::any_of(all, [&](const SaveRow& other) { return other.name == name; })) {
        throw invalid("name", Problem::Conflict,
                      fmt::format("A template named '{}' exists already. Choose another name.", name));
    }
    if (all.size() >= Saves::max_templates) {
        throw Error(Code::QuotaExceeded, fmt::format("This server has its limit of {} templates. Delete one.",
                                                     Saves::max_templates));
    }
}

void remove_save(const Context& context, const std::string& id) {
    context.host.remove_save(id);
    context.store.saves.erase(id);
}

}  // namespace

PinnedSave pin_save(const OperationServices& services, SaveKind kind, const std::string& id,
                    const std::optional<std::string>& owner) {
    Pins::Pin pin = services.pins.share(id);
    if (!pin) {
        throw no_such_save(kind, id);
    }
    SaveRow row = require_ready(existing_save(services.context, kind, id, owner));
    if (!services.context.host.find_save(id)) {
        throw Error(Code::NotFound,
                    fmt::format("The files of this {} are missing. Restore them from a backup, or delete it.",
                                name_of(kind)));
    }
    return {std::move(row), std::move(pin)};
}

void copy_as_first_save(const Context& context, const std::string& save_id, const std::string& screen_id) {
    const std::optional<SaveRow> save = context.store.saves.find(save_id);
    if (save && !save->has_secrets) {
        context.host.copy_save(save_id, screen_id);
    } else {
        context.host.copy_saved_disk(save_id, screen_id);
    }
}

void remove_if_unready(const OperationServices& services, const std::string& id) {
    const auto is_unready = [&] {
        const std::optional<SaveRow> row = services.context.store.saves.find(id);
        return row && row->state != SaveState::Ready;
    };
    // Check before pinning too, or the exclusive pin could turn away users of a save that is now ready.
    if (is_unready()) {
        if (const Pins::Pin removing = services.pins.exclusive(id); is_unready()) {
            remove_save(services.context, id);
        }
    }
}

Operation Saves::create(const Pass& pass, SaveKind kind, const std::optional<std::string>& name) {
    const bool snapshot = kind == SaveKind::Snapshot;
    const std::string id = new_id(snapshot ? "snap" : "tpl", mark_of(pass.screen().id()));
    const auto record = [&](const ScreenRow& screen) {
        // Operations begin one at a time, so no other template can take the name after this check.
        if (!snapshot) {
            require_room_for_template(store_, name.value());
        }
        const bool has_memory = screen.state == State::Running || screen.state == State::Paused;
        store_.saves.put({.id = id,
                          .kind = kind,
                          .screen_id = screen.id,
                          .name = name,
                          .image = screen.image,
                          .shape = screen.shape,
                          .with_memory = has_memory && (snapshot || !screen.has_secrets),
                          .has_secrets = screen.has_secrets,
                          .created_at = services_.context.clock.now()});
    };
    return lifecycle_.save(pass, snapshot ? OperationKind::SaveSnapshot : OperationKind::SaveTemplate, id,
                           record);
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
        // An unfinished reset to this snapshot may need it again, if the server restarts.
        if (const Status status = pass.screen().status(); status.busy() && status.operation->save_id == id) {
            refuse_if_busy(status);
        }
        return require_ready(existing_save(services_.context, SaveKind::Snapshot, id, pass.screen().id()));
    });
}

void Saves::delete_template(const Pass& pass, const std::string& id) {
    remove([&] { return require_ready(find_template(pass, id)); });
    services_.pool.forget_template(id);
}

void Saves::remove(const std::function<SaveRow()>& find) {
    const Pins::Pin removing = services_.pins.exclusive(find().id);
    // A reset may have begun, or another call may have removed the save, during the wait for the pin.
    SaveRow row = find();
    row.state = SaveState::Deleting;
    try {
        store_.saves.put(row);
        store_.database.sync();
    } catch (const Error& error) {
        // Carry on if the disk is too full to record this, since deleting saves is how room is made.
        if (error.code() != Code::NoCapacity) {
            throw;
        }
    }
    remove_save(services_.context, row.id);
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
