#pragma once

#include <string>
#include <string_view>

namespace screenhost::guest {

/// The text as UTF-8. Bytes that are not UTF-8 already are read as Latin-1, which older programs write.
std::string as_utf8(std::string_view bytes);

}  // namespace screenhost::guest
