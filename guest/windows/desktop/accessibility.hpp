#pragma once

#include "guest/core/lane.hpp"

namespace screenhost::guest::uia {

/// Answers the requests of guest/wire/tree.hpp. Actions have their own lane, so that a long read does not
/// delay them.
void answer_tree_requests(Lane& reading, Lane& acting);

}  // namespace screenhost::guest::uia
