#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/time.hpp"
#include "guest/wire/window_list.hpp"

namespace screenhost::screens {

/// An application's last launch, for a later one with `reuse`.
struct LastLaunch {
    int incarnation = 0;
    Time at;
    /// The windows that were open then. Emptied once its own is known.
    std::vector<wire::Window> before;
    std::optional<wire::Window> window;
};

/// By the application's id.
using LastLaunches = std::map<std::string, LastLaunch>;

}  // namespace screenhost::screens
