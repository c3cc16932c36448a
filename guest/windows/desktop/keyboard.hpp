#pragma once

#include "guest/desktop/protocol.hpp"

namespace screenhost::guest {

// These functions use the layout of the window that has the focus.

/// Chooses the strokes for the wanted keys. In text, a character that has no key gets an empty stroke, and
/// must be sent with type_text(). The key map is never changed, so nothing needs restoring.
wire::desktop::KeyPlan plan_keys(const wire::desktop::PlanKeys& request);
wire::desktop::LayoutNews describe_layout();
/// Returns a number that changes whenever the result of describe_layout() would change.
std::uintptr_t layout_stamp();
std::vector<wire::desktop::Key> keys_down();

void type_text(const std::string& text);
void turn_side_wheel(bool right);

}  // namespace screenhost::guest
