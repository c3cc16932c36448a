#include "images/catalog.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/text.hpp"
#include "images/qcow2.hpp"

namespace screenhost::images {

namespace fs = std::filesystem;

namespace {

bool is_image_name(std::string_view name) {
    return !name.empty() && name.size() <= 64 && name.find_first_of("._-") != 0 &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string_view::npos;
}

}  // namespace

void check_image_name(std::string_view name) {
    if (!is_image_name(name)) {
        throw Error(Code::InvalidArgument,
                    "\"" + clip(name, 80) +
                        "\" cannot name an image. Use up to 64 lower-case letters, digits, dots, dashes and "
                        "underscores, starting with a letter or digit.");
    }
}

Catalog::Catalog(const fs::path& folder) : folder_(fs::absolute(folder)) {}

fs::path Catalog::disk_of(std::string_view name) const {
    return folder_ / name / "disk.qcow2";
}

std::vector<Image> Catalog::list() const {
    std::vector<Image> images;
    if (!fs::exists(folder_)) {
        return images;
    }
    for (const auto& entry : fs::directory_iterator(folder_)) {
        if (auto image = find(entry.path().filename().string())) {
            images.push_back(std::move(*image));
        }
    }
    std::sort(images.begin(), images.end(), [](const Image& a, const Image& b) { return a.name < b.name; });
    return images;
}

std::optional<Image> Catalog::find(std::string_view name) const {
    if (!is_image_name(name)) {
        return std::nullopt;
    }
    const fs::path disk = disk_of(name);
    const auto header = read_qcow2_header(disk);
    if (!header) {
        return std::nullopt;
    }
    return Image{
        .name = std::string(name),
        .os = "linux",
        .disk = disk,
        .virtual_size = header->virtual_size,
        .created_at = std::chrono::floor<Millis>(std::chrono::file_clock::to_sys(fs::last_write_time(disk))),
    };
}

void Catalog::remove(std::string_view name) const {
    if (!find(name)) {
        throw Error(Code::NotFound, "There is no image \"" + clip(name, 80) + "\" in " + folder_.string() +
                                        ". `screenhost image list` shows the images.");
    }
    fs::remove_all(folder_ / name);
}

}  // namespace screenhost::images
