#pragma once

#include "guest/windows/desktop/uia.hpp"
#include "guest/wire/tree.hpp"

namespace screenhost::guest::uia {

/// Adds every property that describe() reads to the cache request.
void add_properties(const Object& cache_request);
wire::Node describe(const Object& element, const wire::Node* parent);
/// Returns null if the element lacks the pattern.
Object pattern_of(const Object& element, const Pattern& pattern);
std::vector<Object> items_of(const Object& array);

}  // namespace screenhost::guest::uia
