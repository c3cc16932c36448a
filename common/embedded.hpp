#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace screenhost {

/// A file compiled into the program by screenhost_embed() in CMake.
struct EmbeddedFile {
    std::string_view name;
    std::string_view bytes;
};

/// Returns the bytes of a file, which must be among `files`.
inline std::string_view embedded_bytes(std::span<const EmbeddedFile> files, std::string_view name) {
    return std::ranges::find(files, name, &EmbeddedFile::name)->bytes;
}

}  // namespace screenhost
