#pragma once

#include "screens/pool/pool.hpp"

namespace screenhost::screens {

/// Decides whether the host has room for one more VM. A caller holds its Reservation until the screen's own
/// state counts against the host.
class Admission {
public:
    Admission(const Context& context, const Registry& registry, Pool& pool)
        : context_(context), registry_(registry), pool_(pool) {}

    /// Throws NO_CAPACITY if the screen does not fit even after the pool's VMs have made way.
    [[nodiscard]] Reservation reserve(const std::string& screen_id, const Resources& wanted);
    /// Reserves room on top of what screens have been promised. Returns null if the host lacks the room.
    [[nodiscard]] Reservation reserve_extra(const Resources& wanted);

    struct Prepared {
        Pool::Taken vm;
        Reservation memory;
    };
    /// Takes a VM from the pool, if one is ready. Such a VM has its memory already.
    std::optional<Prepared> take_prepared(const ScreenSpec& spec);

    /// Waits until fewer than `boots_at_once` turns are held. Returns null if the budget ends first.
    [[nodiscard]] Reservation await_boot_turn(const Budget& budget);

private:
    struct Claim {
        /// Extra room has no screen id.
        std::string screen_id;
        Resources resources;
    };

    Reservation try_reserve(const Claim& wanted);
    // The caller of these two must hold `mutex_`.
    std::vector<Resources> promised_beside(const std::string& screen_id);
    Reservation add(const Claim& wanted);

    const Context& context_;
    const Registry& registry_;
    Pool& pool_;
    std::mutex mutex_;
    std::vector<std::weak_ptr<Claim>> claims_;
    int boot_turns_ = 0;
    std::condition_variable_any boot_ended_;
};

}  // namespace screenhost::screens
