#pragma once

#include "api/inner_calls.hpp"

namespace screenhost::api::mcp {

/// The contents of tools.yaml.
const Json& manual();

/// Returns the result of `tools/call`, in which a failure is text for the model. Returns nothing if there is
/// no such tool.
std::optional<Json> call_tool(InnerCalls& calls, const std::string& name, const Json& arguments);

}  // namespace screenhost::api::mcp
