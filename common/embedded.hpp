#pragma once

#include <span>
#include <string_view>

namespace screenhost {

/// A file compiled into the program by screenhost_embed() in CMake.
struct EmbeddedFile {
    std::string_view name;
    std::string_view bytes;
};

}  // namespace screenhost
