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

/// Where the output of stage_provisioning() is copied in the guest. provision.sh removes it afterwards.
inline const std::string guest_provision_folder = "/.screenhost-provision";

/// Writes the files of images/recipes, which are embedded in the program, into `folder`.
void unpack_builtin_recipes(const std::filesystem::path& folder);

/// Fills `folder` with the files and scripts of the recipes, as numbered steps, and with the
/// provision.sh that applies them from inside a guest.
void stage_provisioning(const std::filesystem::path& folder, const std::filesystem::path& builtin_recipes,
                        const std::vector<Recipe>& recipes);

/// Hashes the names, modes and contents of everything in `folder`.
std::string hash_tree(const std::filesystem::path& folder);

}  // namespace screenhost::images
