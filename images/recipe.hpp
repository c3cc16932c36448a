#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace screenhost::images {

/// A file or folder on the host, and its absolute path in the guest.
struct Copy {
    std::filesystem::path from;
    std::filesystem::path to;
    bool operator==(const Copy&) const = default;
};

/// What a recipe file adds to an image, in this order.
struct Recipe {
    std::vector<std::string> packages;
    std::vector<Copy> files;
    std::vector<std::filesystem::path> scripts;
    bool operator==(const Recipe&) const = default;
};

/// Reads a recipe, and checks that the files which it names exist. Their paths are relative to the recipe's
/// folder. Throws INVALID_ARGUMENT with the line at fault.
Recipe load_recipe(const std::filesystem::path& file);

}  // namespace screenhost::images
