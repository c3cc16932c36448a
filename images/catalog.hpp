#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "common/shape.hpp"
#include "common/time.hpp"

namespace screenhost::images {

inline constexpr std::string_view default_image = "debian-12-desktop";

struct Image {
    std::string name;
    Platform platform;
    /// The disk is a read-only qcow2 file with no backing file. It is only ever replaced by a rename, so a
    /// hard link to it stays valid when the image is rebuilt or deleted.
    std::filesystem::path disk;
    /// The disk's size in bytes, as the guest sees it.
    std::uint64_t virtual_size = 0;
    Time created_at;
    /// A hash of everything that the image was built from. An imported image has none.
    std::string recipe_hash;
};

/// Throws INVALID_ARGUMENT unless `name` can name an image other than the default one.
void check_own_image_name(std::string_view name);

Error name_taken(std::string_view name);

// A folder stores a platform as two small files, `os` and `profile`.
void write_platform(const std::filesystem::path& folder, Platform platform);
Platform read_platform(const std::filesystem::path& folder);

/// The images in a folder, each stored as NAME/disk.qcow2 with a few small files about it. The folder is the
/// only state, so any number of processes can share it.
class Catalog {
public:
    explicit Catalog(const std::filesystem::path& folder) : folder_(absolute(folder)) {}

    const std::filesystem::path& folder() const { return folder_; }
    std::filesystem::path disk_of(std::string_view name) const { return folder_ / name / "disk.qcow2"; }

    /// Returns the images sorted by name.
    std::vector<Image> list() const;
    /// Returns nothing if there is no such image. `name` may be any text, even an invalid name.
    std::optional<Image> find(std::string_view name) const;
    /// Throws NOT_FOUND if there is no such image.
    Image get(std::string_view name) const;
    /// Throws INVALID_ARGUMENT if the name is invalid, reserved or already taken.
    void require_free(std::string_view name) const;
    /// Moves a finished disk, from the same file system, into place in one step. The disk then belongs to the
    /// folder's owner.
    void publish(std::string_view name, const std::filesystem::path& disk, std::string_view recipe_hash,
                 Platform platform = {}) const;
    /// Throws NOT_FOUND if there is no such image.
    void remove(std::string_view name) const;

private:
    std::filesystem::path folder_;
};

}  // namespace screenhost::images
