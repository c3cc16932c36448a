#pragma once

#include "api/call.hpp"

namespace screenhost::api {

/// The points that an action aims at: none, one, or the path of a drag.
std::vector<Point> points_of(const screens::Action& action);

/// Sets the call's summary in history. `keys` has each action's keyboard keys, as the caller wrote them.
void summarize_actions(Call& call, const std::vector<screens::Action>& actions,
                       const std::vector<std::string>& keys);

}  // namespace screenhost::api
