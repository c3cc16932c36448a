#pragma once

#include "guest/desktop/protocol.hpp"

namespace screenhost::guest {

// These functions use the layout of the window that has the focus.

/// In a text, a character without a key of its own is left to type_text(). The plan never changes the
/// keyboard, so nothing needs restoring.
wire::desktop::KeyPlan plan_keys(const wire::desktop::PlanKeys& request);
wire::desktop::LayoutNews describe_layout();
/// Returns a number that changes whenever the result of describe_layout() would change.
std::uintptr_t layout_stamp();
std::vector<wire::desktop::Key> keys_down();

void type_text(const std::string& text);
void turn_side_wheel(bool right);

}  // namespace screenhost::guest
