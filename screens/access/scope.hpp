#pragma once

#include <optional>
#include <set>
#include <string>

#include "common/error.hpp"

namespace screenhost::screens {

/// The screens that a caller may see, along with their operations, templates and secrets. Every lookup takes
/// a scope, so the code that answers a call cannot forget to check one.
class Scope {
public:
    /// With no list, the scope covers every screen.
    explicit Scope(std::optional<std::set<std::string>> screen_ids) : screen_ids_(std::move(screen_ids)) {}
    /// For the server's own work, which no caller has asked for.
    static Scope whole_server() { return Scope(std::nullopt); }

    const std::optional<std::set<std::string>>& screen_ids() const { return screen_ids_; }
    bool covers(const std::string& screen_id) const {
        return !screen_ids_ || screen_ids_->contains(screen_id);
    }

    /// Throws PERMISSION_DENIED unless the scope covers the screen.
    void require(const std::string& screen_id) const {
        if (!covers(screen_id)) {
            throw Error(Code::PermissionDenied,
                        "This key is bound to other screens. Use one that covers this screen.");
        }
    }

    /// Throws PERMISSION_DENIED unless the scope covers every screen. The error says "cannot <action>".
    void require_whole_server(const std::string& action) const {
        if (screen_ids_) {
            throw Error(Code::PermissionDenied,
                        "This key is bound to certain screens, so it cannot " + action + ". Use another.");
        }
    }

private:
    std::optional<std::set<std::string>> screen_ids_;
};

}  // namespace screenhost::screens
