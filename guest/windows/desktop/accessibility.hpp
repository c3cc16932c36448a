#pragma once

#include "guest/core/lane.hpp"

namespace screenhost::guest::uia {

/// Registers the handlers for the requests in guest/wire/tree.hpp. Actions run on a separate Lane (thread),
/// so that a long tree read does not delay them.
void answer_tree_requests(Lane& reading, Lane& acting);

}  // namespace screenhost::guest::uia
