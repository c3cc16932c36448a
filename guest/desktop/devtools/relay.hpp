#pragma once

#include "guest/core/lane.hpp"

namespace screenhost::guest {

/// Answers the requests of guest/wire/browser.hpp.
void answer_browser_requests(Lane& calling, Lane& watching);

}  // namespace screenhost::guest
