#pragma once

#include "api/field.hpp"
#include "screens/actions/actions.hpp"

// Turns the actions in a request into typed values.
namespace screenhost::api {

/// The longest text that can be typed key by key. Longer text must be pasted.
constexpr std::size_t max_typed_characters = 5000;

screens::Action read_action(const std::string& type, const Field& fields);
screens::action::OnPage read_page_step(const Field& fields);
/// Reads `actions`, and the fields that only a batch has.
void read_batch_actions(const Field& body, screens::Batch& batch);
/// Reads the fields that batches and single actions share: `space` and those that start with `screenshot`.
void read_batch_options(const Field& body, screens::Batch& batch);

/// Reads a URL for the browser, and refuses schemes other than http, https, file and about.
std::string read_url(const Field& field);
/// Reads `x` and `y`, which are required.
Point read_xy(const Field& fields);
/// Reads `[x, y]`.
Point read_pair(const Field& pair);
/// Parses key names, such as "ctrl+s". An error is attributed to the field `from`.
qmp::Chord parse_keys(const std::string& names, const Field& from);
/// Converts pixels to scroll wheel notches, at 100 a notch. Any nonzero distance gives at least one.
int notches_for(int pixels);

}  // namespace screenhost::api
