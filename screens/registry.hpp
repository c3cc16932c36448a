#pragma once

#include "screens/access/scope.hpp"
#include "screens/screen.hpp"

namespace screenhost::screens {

using ScreenPtr = std::shared_ptr<Screen>;

/// The screens that exist, with their unique names.
class Registry {
public:
    explicit Registry(const Context& context);

    /// Null if there is none. Throws PERMISSION_DENIED for an id outside the scope.
    ScreenPtr find(const Scope& scope, const std::string& id) const;
    /// Also finds a deleted screen, while its history is kept.
    ScreenPtr find_even_deleted(const Scope& scope, const std::string& id) const;
    std::vector<ScreenPtr> all(const Scope& scope) const;
    /// The deleted screens whose disks are kept.
    std::vector<ScreenPtr> restorable(const Scope& scope) const;
    std::ptrdiff_t count() const;
    /// Of the screens that have, or are about to have, a VM.
    std::vector<Resources> promised() const;

    /// Whether a screen other than `id` has the name.
    bool is_named(const std::string& name, const std::string& id) const;
    /// Set in a fleet, for the names on other hosts.
    std::function<bool(const std::string& name)> is_named_elsewhere;
    /// Runs `use`, unless another screen than `id` has the name. No name is taken meanwhile.
    void with_name(const std::string& name, const std::string& id, const std::function<void()>& use);
    void add(const ScreenPtr& screen);
    void remove(const std::string& id);

private:
    const Context& context_;
    std::mutex naming_;
    mutable std::mutex mutex_;
    std::map<std::string, ScreenPtr> screens_;
};

}  // namespace screenhost::screens
