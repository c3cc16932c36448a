#pragma once

#include "guest/core/lane.hpp"

namespace screenhost::guest {

/// Registers the handlers for the requests in guest/wire/browser.hpp.
void answer_browser_requests(Lane& calling, Lane& watching);

}  // namespace screenhost::guest
