#include "screens/operations/admission.hpp"

namespace screenhost::screens {

Reservation Admission::reserve(const std::string& screen_id, const Resources& wanted) {
    try {
        return try_reserve({screen_id, wanted});
    } catch (const Error& refusal) {
        // Memory that only the pool's VMs map is not free until those VMs are gone.
        if (!pool_.empty_for(refusal)) {
            throw;
        }
        return try_reserve({screen_id, wanted});
    }
}

Reservation Admission::try_reserve(const Claim& wanted) {
    const std::scoped_lock lock(mutex_);
    std::vector<Resources> promised = promised_beside(wanted.screen_id);
    context_.host.admit(wanted.resources, promised);
    promised.push_back(wanted.resources);
    pool_.yield_to(promised);
    return add(wanted);
}

Reservation Admission::reserve_extra(const Resources& wanted) {
    const std::scoped_lock lock(mutex_);
    return fits(context_.host, wanted, promised_beside("")) ? add({"", wanted}) : nullptr;
}

std::optional<Admission::Prepared> Admission::take_prepared(const ScreenSpec& spec) {
    const std::scoped_lock lock(mutex_);
    const std::optional<Pool::Taken> vm = pool_.take(spec);
    return vm ? std::optional(Prepared{*vm, add({vm->id, spec.shape.resources})}) : std::nullopt;
}

Reservation Admission::await_boot_turn(const Budget& budget) {
    std::unique_lock lock(mutex_);
    if (!budget.wait(boot_ended_, lock, [this] { return boot_turns_ < context_.settings.boots_at_once; })) {
        return nullptr;
    }
    ++boot_turns_;
    lock.unlock();
    return {this, [](Admission* self) {
                const std::scoped_lock ending(self->mutex_);
                --self->boot_turns_;
                self->boot_ended_.notify_all();
            }};
}

// A screen counts once, even if it has several claims or has begun to start.
std::vector<Resources> Admission::promised_beside(const std::string& screen_id) {
    std::vector<Resources> promised;
    std::set<std::string> counted{screen_id};
    for (const auto& claim : held_claims(claims_)) {
        if (claim->screen_id.empty() || counted.insert(claim->screen_id).second) {
            promised.push_back(claim->resources);
        }
    }
    std::ranges::copy(registry_.promised(counted), std::back_inserter(promised));
    return promised;
}

Reservation Admission::add(const Claim& wanted) {
    std::erase_if(claims_, [](const std::weak_ptr<Claim>& claim) { return claim.expired(); });
    const auto claim = std::make_shared<Claim>(wanted);
    claims_.push_back(claim);
    return claim;
}

}  // namespace screenhost::screens
