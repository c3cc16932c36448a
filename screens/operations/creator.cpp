#include "screens/operations/creator.hpp"

#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "screens/operations/saves.hpp"

namespace screenhost::screens {

ScreenRow Creator::describe(const Pass& pass, const Description& description, const ScreenRow& like) const {
    pass.scope().require_whole_server("create one");
    const store::Kind kind = description.kind.value_or(like.kind);
    if (description.ends_in && kind != store::Kind::Disposable) {
        throw invalid("ends_in_s", Problem::Conflict,
                      "Only a disposable screen has an end time. Add \"kind\": \"disposable\".");
    }
    const Time now = context_.clock.now();
    return {.id = new_id("scr", context_.settings.id_mark),
            .name = description.name.empty() ? "screen-" + random_text(6) : description.name,
            .kind = kind,
            .color = description.color.value_or(like.color),
            .labels = description.labels,
            .history_detail = description.history_detail.value_or(like.history_detail),
            .image = like.image,
            .shape = like.shape,
            .created_by = pass.caller().actor,
            .created_at = now,
            .ends_at = description.ends_in ? std::optional(now + *description.ends_in) : std::nullopt};
}

ScreenSpec Creator::spec_for(const NewScreen& request, const std::optional<store::SaveRow>& from) const {
    const Settings& settings = context_.settings;
    ScreenSpec spec = from ? ScreenSpec{from->image, from->id, from->shape} : default_spec(settings);
    const auto choose = [&](const char* field, auto& value, const auto& wanted) {
        if (from && wanted.value_or(value) != value) {
            throw invalid(
                field, Problem::Conflict,
                fmt::format("A screen from a template has the template's '{}'. Leave it out.", field));
        }
        value = wanted.value_or(value);
    };
    Shape& shape = spec.shape;
    choose("image", spec.image, request.image);
    if (!from) {
        const Shape usual = context_.host.shape_for(spec.image);
        shape.resources = usual.resources;
        shape.platform = usual.platform;
    }
    choose("resources.vcpu", shape.resources.vcpu, request.vcpu);
    choose("resources.memory_mb", shape.resources.memory_mb, request.memory_mb);
    choose("resources.disk_gb", shape.resources.disk_gb, request.disk_gb);
    choose("desktop", shape.desktop, request.desktop);
    if (shape.platform.profile == Profile::Windows && shape.desktop.width % 8 != 0) {
        throw invalid(
            "desktop", Problem::OutOfRange,
            fmt::format("The display of the image '{}' needs a width that is a multiple of 8, such as {}.",
                        spec.image, shape.desktop.width / 8 * 8));
    }
    for (const auto& [name, wanted, most] : {std::tuple("vcpu", shape.resources.vcpu, settings.max_vcpu),
                                             {"disk_gb", shape.resources.disk_gb, settings.max_disk_gb}}) {
        if (wanted > most) {
            throw invalid(fmt::format("resources.{}", name), Problem::OutOfRange,
                          fmt::format("'resources.{}' can be {} at most on this server.", name, most));
        }
    }

    if (request.egress > settings.egress) {
        throw invalid("egress", Problem::OutOfRange,
                      "This server runs with '--egress none', so no screen can have more.");
    }
    shape.egress = std::min(request.egress.value_or(shape.egress), settings.egress);
    if (request.egress) {
        shape.allowed.clear();
    }
    for (std::size_t i = 0; i < request.allowed.size(); ++i) {
        try {
            shape.allowed.insert(context_.host.check_allowed(request.allowed[i]));
        } catch (const Error& error) {
            throw invalid(fmt::format("egress.allow[{}]", i), Problem::Malformed, error.what());
        }
    }
    if (!from) {
        context_.host.check_image(spec.image, shape.resources);
    }
    return spec;
}

Operation Creator::create(const Pass& pass, const NewScreen& request) {
    ScreenRow row = describe(pass, request.description, {});
    const auto lock = services_.admission.lock();
    const auto from =
        request.template_id ? std::optional(ready_template(context_, *request.template_id)) : std::nullopt;
    const ScreenSpec spec = spec_for(request, from);
    row.image = spec.image;
    row.template_id = spec.template_id;
    row.shape = spec.shape;

    const Order order(pass, OperationKind::Create, spec.template_id);
    Operation operation;
    services_.registry.with_name(row.name, row.id, [&] {
        services_.admission.check_quota();
        if (std::optional<Pool::Taken> spare = pool_.take(spec)) {
            operation = create_prepared(row, order, std::move(*spare));
        } else {
            services_.admission.admit(row.shape.resources);
            operation = begin(row, order);
        }
    });
    if (from) {
        const ScopeGuard even_on_a_full_disk([&] { count_use(*from); });
    }
    return operation;
}

Operation Creator::create_prepared(ScreenRow row, Order order, Pool::Taken spare) {
    ScopeGuard give_back([&] { pool_.give_back(spare.id); });
    row.id = spare.id;
    row.has_disk = true;
    order.from_memory = true;
    const auto screen = std::make_shared<Screen>(context_, Status{std::move(row)});
    screen->attach(std::move(spare.machine));
    Operation operation = lifecycle_.begin(screen, order, [](ScreenRow& /*row*/) { return State::Starting; });
    give_back.dismiss();
    return operation;
}

Operation Creator::begin(ScreenRow row, const Order& order) {
    Operation operation = lifecycle_.begin(std::make_shared<Screen>(context_, Status{std::move(row)}), order,
                                           [](ScreenRow& /*row*/) { return State::Provisioning; });
    if (order.save_id) {
        // Before the caller can delete the save. If this fails, so does the operation, which does the same.
        const ScopeGuard link([&] { begin_from(context_, *order.save_id, operation.screen_id); });
    }
    return operation;
}

void Creator::count_use(store::SaveRow from) const {
    ++from.screens_started;
    from.last_used_at = context_.clock.now();
    context_.store.saves.put(std::move(from));
}

Operation Creator::fork(const Pass& pass, const Description& description,
                        const std::optional<std::string>& snapshot_id) {
    ScreenRow row = describe(pass, description, pass.screen().row());
    row.parent_id = pass.screen().id();
    const auto lock = services_.admission.lock();
    Order order(pass, OperationKind::Fork, snapshot_id);
    if (snapshot_id && ready_snapshot(context_, pass.screen(), *snapshot_id).has_secrets) {
        order.notice = without_memory_notice;
    }
    Operation operation;
    services_.registry.with_name(row.name, row.id, [&] {
        services_.admission.check_quota();
        services_.admission.admit(row.shape.resources);
        if (!snapshot_id) {
            lifecycle_.save(pass, OperationKind::SaveForFork, row.id, [&](const ScreenRow& parent) {
                if (parent.has_secrets) {
                    order.notice = without_memory_notice;
                }
            });
        }
        operation = begin(row, order);
    });
    return operation;
}

}  // namespace screenhost::screens
