#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "images/recipe.hpp"

namespace screenhost::images {

/// A provisioning folder is copied to this path in the guest, where its own script later removes it.
inline const std::string guest_provision_folder = "/.screenhost-provision";

/// Writes the program's copy of images/recipes into `folder`.
void unpack_builtin_recipes(const std::filesystem::path& folder);

/// Fills `folder` with the files and scripts of the recipes, as numbered steps, and with the
/// provision.sh that applies them from inside a guest.
void stage_provisioning(const std::filesystem::path& folder, const std::filesystem::path& builtin_recipes,
                        const std::vector<Recipe>& recipes);

/// Hashes the names, modes and contents of everything in `folder`.
std::string hash_tree(const std::filesystem::path& folder);

}  // namespace screenhost::images
