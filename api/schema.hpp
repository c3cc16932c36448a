#pragma once

#include "api/field.hpp"

// Checks values against the OpenAPI file's schemas. Any `$ref` in a schema must already be resolved.
namespace screenhost::api {

/// The limit on a string's length when its schema gives no `maxLength`.
constexpr std::size_t usual_max_length = 200;

/// Throws INVALID_ARGUMENT for an unknown field, a missing required field, a value that is not in its `enum`,
/// or a number, string or list that is outside its limits. The format of a string is not checked here, but by
/// the code that reads it.
void check_request(const Field& field, const Json& schema);

void refuse_unknown_fields(const Field& object, const Json& properties);

/// Chooses the alternative of a `oneOf` that describes the value, or returns null. Returns any other schema
/// as it is.
Json schema_for(const Json& value, const Json& schema);

bool contains(const Json& list, const Json& value);
/// Whether the schema's `const` or `enum` has the value.
bool is_listed(const Json& value, const Json& schema);

}  // namespace screenhost::api
