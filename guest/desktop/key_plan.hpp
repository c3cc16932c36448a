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
    /// One stroke for each wanted key, up to the first that is not in the layout and finds no free slot.
    std::vector<Stroke> strokes;
    /// The keysyms that the layout lacks. The caller must map `slots[i]` to `borrowed[i]` before typing.
    std::vector<Keysym> borrowed;
};

/// Chooses the strokes that type the wanted keys. A keysym that the layout lacks gets one of the `slots`,
/// which are strokes on spare keys that may be remapped freely.
Assignment assign_keys(std::span<const Wanted> wanted, const Layout& layout, std::span<const Stroke> slots);

}  // namespace screenhost::wire::desktop
