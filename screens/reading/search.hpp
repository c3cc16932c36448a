#pragma once

#include "guest/wire/tree.hpp"

// Finding text in any letter case.
namespace screenhost::screens {

wire::Term term_of(std::string_view text);
/// "save|open" is either.
std::vector<wire::Term> terms_of(std::string_view query);

bool mentions(std::string_view text, std::string_view part);
bool same_text(std::string_view one, std::string_view other);

}  // namespace screenhost::screens
