#include "screens/operations/admission.hpp"

#include <fmt/format.h>

namespace screenhost::screens {

void Admission::check_quota() const {
    const int cap = context_.settings.max_screens;
    if (registry_.count() >= cap) {
        throw Error(
            Code::QuotaExceeded,
            fmt::format("This server has its limit of {} screens. Delete one, or raise --max-screens.", cap))
            .with("screen_cap", cap);
    }
}

std::vector<Resources> Admission::promised() {
    std::vector<Resources> promised = registry_.promised();
    std::erase_if(reserved_, [&](const std::weak_ptr<Resources>& reserved) {
        const std::shared_ptr<Resources> room = reserved.lock();
        if (room) {
            promised.push_back(*room);
        }
        return !room;
    });
    return promised;
}

void Admission::admit(const Resources& wanted) {
    std::vector<Resources> all = promised();
    try {
        context_.host.admit(wanted, all);
    } catch (const Error& refusal) {
        // What the pool's VMs alone map is not free until they are gone.
        if (!pool_.empty_for(refusal)) {
            throw;
        }
        context_.host.admit(wanted, all);
    }
    all.push_back(wanted);
    pool_.yield_to(all);
}

Admission::Room Admission::reserve(const Resources& wanted) {
    const std::scoped_lock lock(mutex_);
    try {
        context_.host.admit(wanted, promised());
    } catch (const Error&) {
        return nullptr;
    }
    const auto room = std::make_shared<Resources>(wanted);
    reserved_.push_back(room);
    return room;
}

}  // namespace screenhost::screens
