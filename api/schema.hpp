#pragma once

#include "api/field.hpp"

// Applies the schemas of the OpenAPI file, whose references have been resolved.
namespace screenhost::api {

/// A text for which the schema gives no `maxLength` can have this many characters.
constexpr std::size_t usual_max_length = 200;

/// Throws INVALID_ARGUMENT for a field that the schema does not know, a required field that is missing, a
/// word that is not among the choices, or a number, text or list that is outside its limits. Whoever reads a
/// text checks its form.
void check_request(const Field& field, const Json& schema);

void refuse_unknown_fields(const Field& object, const Json& properties);

/// Chooses the alternative of a `oneOf` that describes the value, or returns null. Returns any other schema
/// as it is.
Json schema_for(const Json& value, const Json& schema);

bool contains(const Json& list, const Json& value);
/// Whether the schema's `const` or `enum` has the value.
bool is_listed(const Json& value, const Json& schema);

}  // namespace screenhost::api
