#pragma once

#include "guest/wire/tree.hpp"

// These functions find text whatever its letter case.
namespace screenhost::screens {

wire::Term term_of(std::string_view text);
/// Splits a query at each '|', so that "save|open" finds either word.
std::vector<wire::Term> terms_of(std::string_view query);

bool mentions(std::string_view text, std::string_view part);
bool same_text(std::string_view one, std::string_view other);

}  // namespace screenhost::screens
