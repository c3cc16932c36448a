#pragma once

#include "guest/windows/desktop/uia.hpp"
#include "guest/wire/tree.hpp"

namespace screenhost::guest::uia {

/// Adds every property that describe() reads to the cache request.
void add_properties(const Object& cache_request);
wire::Node describe(const Object& element, const wire::Node* parent);
/// Returns a UI Automation control pattern of the element, or null if the element does not support it.
Object pattern_of(const Object& element, const Pattern& pattern);
std::vector<Object> items_of(const Object& array);

}  // namespace screenhost::guest::uia
