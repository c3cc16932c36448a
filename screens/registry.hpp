#pragma once

#include "screens/access/scope.hpp"
#include "screens/screen.hpp"

namespace screenhost::screens {

using ScreenPtr = std::shared_ptr<Screen>;

/// Keeps a name, a place in the quota or some memory from other callers, until its last copy is dropped.
using Reservation = std::shared_ptr<const void>;

/// The screens that exist, with their unique names.
class Registry {
public:
    explicit Registry(const Context& context);

    /// Returns null if there is no such screen. Throws PERMISSION_DENIED for an id outside the scope.
    ScreenPtr find(const Scope& scope, const std::string& id) const;
    /// Also finds a deleted screen, while its history is kept.
    ScreenPtr find_even_deleted(const Scope& scope, const std::string& id) const;
    std::vector<ScreenPtr> all(const Scope& scope) const;
    std::ptrdiff_t count() const;
    /// Lists the resources of the screens that have, or are about to have, a VM, but for the ids in `except`.
    std::vector<Resources> promised(const std::set<std::string>& except = {}) const;

    /// Whether a screen other than `id` has the name.
    bool is_named(const std::string& name, const std::string& id) const;
    /// A fleet sets this to look the name up on the other hosts.
    std::function<bool(const std::string& name)> is_named_elsewhere;
    /// Reserves a new name for an existing screen. Throws INVALID_ARGUMENT if another screen has the name.
    [[nodiscard]] Reservation reserve_name(const std::string& name, const std::string& id);
    /// Reserves a name and a place in the quota for a new or restored screen. Also throws QUOTA_EXCEEDED.
    [[nodiscard]] Reservation reserve_place(const std::string& name, const std::string& id);

    void add(const ScreenPtr& screen);
    void remove(const std::string& id);

private:
    struct NameClaim {
        std::string name;
        std::string screen_id;
        bool adds_screen = false;
    };

    Reservation reserve(NameClaim wanted);

    const Context& context_;
    std::mutex naming_;
    std::vector<std::weak_ptr<const NameClaim>> claims_;
    mutable std::mutex mutex_;
    std::map<std::string, ScreenPtr> screens_;
};

/// Returns the claims whose reservations are still held, and forgets the others. Read the claims before the
/// screens: a reservation is dropped only after its screen has changed, so nothing is then missed by both.
template <typename Claim>
std::vector<std::shared_ptr<Claim>> held_claims(std::vector<std::weak_ptr<Claim>>& claims) {
    std::vector<std::shared_ptr<Claim>> held;
    for (const std::weak_ptr<Claim>& claim : claims) {
        if (std::shared_ptr<Claim> alive = claim.lock()) {
            held.push_back(std::move(alive));
        }
    }
    claims.assign(held.begin(), held.end());
    return held;
}

}  // namespace screenhost::screens
