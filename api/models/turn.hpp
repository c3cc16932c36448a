#pragma once

#include "api/call.hpp"

namespace screenhost::api::models {

/// Runs the computer-use calls among the items of a model's turn, each as an inner call. A turn can outlast
/// one request, so the reply's `next` says where a further request is to go on.
Reply run_turn(Call& call);

}  // namespace screenhost::api::models
