#pragma once

#include "api/fields.hpp"
#include "screens/actions/actions.hpp"

namespace screenhost::api {

/// Reads an action of the given type from the fields, and leaves any others unread.
screens::Action read_action(const std::string& type, Fields& fields);

screens::action::OnPage read_page_step(Fields& fields);

/// Reads `actions` and what else only a batch has.
void read_batch_actions(Fields& body, screens::Batch& batch);

/// Reads what batches and single actions share: the space and the screenshots before and after.
void read_batch_options(Fields& body, screens::Batch& batch);

}  // namespace screenhost::api
