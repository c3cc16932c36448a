#pragma once

#include <map>
#include <span>

#include "guest/desktop/protocol.hpp"

namespace screenhost::wire::desktop {

/// Maps each keysym that a keyboard has to the stroke that produces it.
using Layout = std::map<Keysym, Stroke>;

/// Returns the Unicode keysym of a character beyond Latin-1, and the wanted keysym otherwise. Such a
/// character may also have a legacy keysym, but toolkits disagree on what some legacy keysyms type.
Keysym direct_keysym(const Wanted& wanted);

Layout us_layout();

struct Assignment {
    /// The strokes cover the longest prefix of the wanted keys that the layout and the slots can serve.
    std::vector<Stroke> strokes;
    /// The first slots must be given these keysyms, in order, for the strokes to work.
    std::vector<Keysym> borrowed;
};

/// `slots` are strokes that may be given any meaning.
Assignment assign_keys(std::span<const Wanted> wanted, const Layout& layout, std::span<const Stroke> slots);

}  // namespace screenhost::wire::desktop
