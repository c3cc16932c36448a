#pragma once

#include "guest/core/lane.hpp"

namespace screenhost::guest {

/// See guest/wire/browser.hpp.
void answer_browser_requests(Lane& calling, Lane& watching);

}  // namespace screenhost::guest
