#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/time.hpp"
#include "guest/wire/window_list.hpp"

namespace screenhost::screens {

/// Records an application's last launch, for a later launch with `reuse`.
struct LastLaunch {
    int incarnation = 0;
    Time at;
    /// These windows were open before the launch. The list is emptied once the launch's own window is known.
    std::vector<wire::Window> before;
    std::optional<wire::Window> window;
};

/// Indexed by the application's id.
using LastLaunches = std::map<std::string, LastLaunch>;

}  // namespace screenhost::screens
