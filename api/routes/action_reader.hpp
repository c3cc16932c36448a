#pragma once

#include "api/field.hpp"
#include "screens/actions/actions.hpp"

// Turns the actions in a request into typed values.
namespace screenhost::api {

/// A longer text has to be pasted.
constexpr std::size_t max_typed_characters = 5000;

screens::Action read_action(const std::string& type, const Field& fields);
screens::action::OnPage read_page_step(const Field& fields);
/// Reads `actions`, and the fields that only a batch has.
void read_batch_actions(const Field& body, screens::Batch& batch);
/// Reads what batches and single actions share: the space, and the screenshots before and after.
void read_batch_options(const Field& body, screens::Batch& batch);

/// Reads an address for the browser.
std::string read_url(const Field& field);
/// Reads `x` and `y`, which are required.
Point read_xy(const Field& fields);
/// Reads `[x, y]`.
Point read_pair(const Field& pair);
/// Parses key names, such as "ctrl+s". An error names the field that they came from.
qmp::Chord parse_keys(const std::string& names, const Field& from);
/// 100 pixels make a notch of the wheel, and any distance makes at least one.
int notches_for(int pixels);

}  // namespace screenhost::api
