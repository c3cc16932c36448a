#include <iostream>
#include <memory>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/table.hpp"
#include "common/text.hpp"
#include "hypervisor/accelerator.hpp"
#include "hypervisor/instance.hpp"
#include "images/build.hpp"
#include "images/import.hpp"

namespace screenhost::cli {
namespace {

struct ImageOptions {
    std::filesystem::path folder;
    std::filesystem::path file;
    std::string name;
    bool if_changed = false;

    /// "Office Tools.yaml" and "office-tools/recipe.yaml" both make "office-tools".
    std::string name_or_stem() const {
        if (!name.empty()) {
            return name;
        }
        const std::filesystem::path path = std::filesystem::absolute(file).lexically_normal();
        std::string stem = lower_case(path.stem().string());
        if (stem == "recipe") {
            stem = lower_case(path.parent_path().filename().string());
        }
        std::replace(stem.begin(), stem.end(), ' ', '-');
        return stem;
    }
};

void run_image_build(const ImageOptions& options) {
    images::BuildRequest request{.only_if_changed = options.if_changed,
                                 .accelerator = hypervisor::probe_accelerator(hypervisor::runtime_folder)};
    if (!options.file.empty()) {
        request.recipe = options.file;
    }
    if (request.recipe || !options.name.empty()) {
        request.name = options.name_or_stem();
    }
    const bool built = images::build_image(images::Catalog(options.folder), request);
    std::cout << "The image " << request.name << (built ? " is ready.\n" : " is up to date.\n");
}

void run_image_import(const ImageOptions& options) {
    const std::string name = options.name_or_stem();
    images::import_image(images::Catalog(options.folder), name, options.file,
                         hypervisor::probe_accelerator(hypervisor::runtime_folder));
    std::cout << "The image " << name << " is ready.\n";
}

void run_image_list(const ImageOptions& options) {
    Rows rows{{"NAME", "OS", "DISK", "CREATED"}};
    for (const images::Image& image : images::Catalog(options.folder).list()) {
        const std::string size =
            fmt::format("{:.1f} GiB", static_cast<double>(image.virtual_size) / (1 << 30));
        rows.push_back({image.name, image.os, size, format_time(image.created_at)});
    }
    print_table(std::move(rows));
}

void run_image_delete(const ImageOptions& options) {
    images::Catalog(options.folder).remove(options.name);
}

}  // namespace

void add_image_commands(CLI::App& app) {
    CLI::App* image = app.add_subcommand("image", "Manage the disk images that screens start from");
    image->require_subcommand(1);
    const auto add = [image](const char* name, const char* help, void (*action)(const ImageOptions&)) {
        const auto options = std::make_shared<ImageOptions>();
        CLI::App* command = image->add_subcommand(name, help);
        add_images_option(*command, options->folder);
        command->callback([options, action] { action(*options); });
        return std::pair(command, options);
    };
    const char* name_help = "The image's name (default: the file's)";

    const auto [build, to_build] =
        add("build", "Build the default image, or one that adds to it", run_image_build);
    build->add_option("recipe", to_build->file, "A YAML file of packages, files and scripts to add");
    build->add_option("--name", to_build->name, name_help);
    build->add_flag("--if-changed", to_build->if_changed,
                    "Keep an image that was built from the same recipe");

    const auto [adopt, to_adopt] = add("import", "Add a copy of a Debian or Ubuntu disk", run_image_import);
    adopt->add_option("disk", to_adopt->file, "A qcow2 file, which is left unchanged")->required();
    adopt->add_option("--name", to_adopt->name, name_help);

    add("list", "List the images", run_image_list);

    const auto [remove, to_remove] =
        add("delete", "Delete an image; its screens keep working", run_image_delete);
    remove->add_option("name", to_remove->name, "The image's name")->required();
}

}  // namespace screenhost::cli
