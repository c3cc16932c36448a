#pragma once

#include <string>
#include <string_view>

namespace screenhost::guest {

/// Converts text to UTF-8. Bytes that are not valid UTF-8 are read as Latin-1, which older programs write.
std::string as_utf8(std::string_view bytes);

}  // namespace screenhost::guest
