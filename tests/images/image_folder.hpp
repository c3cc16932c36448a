#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include <boost/test/unit_test.hpp>

#include "common/crypto.hpp"
#include "common/system/fd.hpp"
#include "common/system/process.hpp"
#include "images/catalog.hpp"

namespace screenhost::test {

/// A fixture: a folder for recipes and disks, with an empty catalog in it.
struct ImageFolder {
    ImageFolder() { std::filesystem::create_directories(catalog.folder()); }
    ImageFolder(const ImageFolder&) = delete;
    ImageFolder& operator=(const ImageFolder&) = delete;
    ~ImageFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    std::filesystem::path write(const std::string& name, std::string_view bytes) const {
        std::filesystem::create_directories((folder / name).parent_path());
        replace_file(folder / name, bytes, 0644);
        return folder / name;
    }

    std::filesystem::path blank_disk(const std::string& name, const std::string& size = "16M") const {
        run_checked({"qemu-img", "create", "-f", "qcow2", folder / name, size});
        return folder / name;
    }

    /// `screenhost image ARGUMENTS...`, on the catalog.
    std::vector<std::string> image_command(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {SCREENHOST_BUILD_DIR "/screenhost", "image"});
        arguments.insert(arguments.end(), {"--images", catalog.folder()});
        return arguments;
    }

    // The odd characters are ones that apt, QEMU or a shell would stumble over.
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / (new_id("images") + " a,\"b");
    const images::Catalog catalog{folder / "images"};
};

inline std::filesystem::path default_disk() {
    const char* chosen = std::getenv("SCREENHOST_IMAGES");
    return images::Catalog(chosen != nullptr ? chosen : "/var/lib/screenhost/images")
        .disk_of(images::default_image);
}

inline boost::test_tools::predicate_result mentions(const std::string& text, const std::string& part) {
    boost::test_tools::predicate_result result(text.find(part) != std::string::npos);
    result.message() << "looked for \"" << part << "\" in: " << text;
    return result;
}

}  // namespace screenhost::test
