#include "images/build.hpp"

#include <algorithm>
#include <csignal>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/system/process.hpp"
#include "images/appliance.hpp"
#include "images/apt_sources.hpp"
#include "images/build_folder.hpp"
#include "images/recipe.hpp"

namespace screenhost::images {

namespace fs = std::filesystem;

namespace {

constexpr std::int64_t mebibyte = 1 << 20;
constexpr std::int64_t gibibyte = 1 << 30;
constexpr std::int64_t sector_bytes = 512;

/// Fills `plan` with everything that decides an image's contents. bootstrap.sh reads that folder.
void write_plan(const fs::path& plan, const std::optional<Recipe>& addition) {
    const fs::path builtin = plan / "recipes";
    unpack_builtin_recipes(builtin);
    std::vector recipes{load_recipe(builtin / "screen/recipe.yaml"),
                        load_recipe(builtin / default_image / "recipe.yaml")};
    if (addition) {
        recipes.push_back(*addition);
    }
    stage_provisioning(plan / "provision", builtin, recipes);
    std::string packages;
    for (const Recipe& recipe : recipes) {
        packages += fmt::format("{}\n", fmt::join(recipe.packages, " "));
    }
    replace_file(plan / "packages", packages);
}

void write_apt_settings(const fs::path& folder, const AptSettings& settings) {
    fs::create_directory(folder);
    replace_file(folder / "sources.list", settings.sources, 0644);
    replace_file(folder / "apt.conf", settings.options, 0644);
}

// Runs bootstrap.sh. It does not use run_process(), which would buffer mmdebstrap's progress output.
void bootstrap_root() {
    const pid_t child = ::fork();
    if (child == 0) {
        std::signal(SIGPIPE, SIG_DFL);
        ::dup2(STDERR_FILENO, STDOUT_FILENO);
        ::execlp("sh", "sh", "plan/recipes/bootstrap.sh", guest_provision_folder.c_str(), nullptr);
        ::_exit(127);
    }
    int status = -1;
    // We are PID 1 in the build's namespace, so this also reaps orphans of the packages' scripts.
    while (child > 0 && ::wait(&status) != child) {
    }
    if (status != 0) {
        throw Error(Code::InvalidArgument,
                    "The system could not be installed, and no image was changed. The lines above name the "
                    "package, script or download at fault.");
    }
}

/// Returns about 1.5 times the files' size, at least 8 GiB. No screen's disk can be smaller than its image.
std::int64_t disk_bytes_for(const fs::path& root) {
    const std::int64_t used = std::stoll(run_checked({"du", "--summarize", "--block-size=1", root}));
    return std::max<std::int64_t>(8, used * 3 / 2 / gibibyte + 1) * gibibyte;
}

// Packs `root` into a raw disk with mke2fs, which runs at native speed, unlike libguestfs in its VM. 64-bit
// ext4 and checksum seeds are turned off, since the boot loader cannot read them.
void pack_root(const fs::path& root, const fs::path& disk) {
    const std::int64_t bytes = disk_bytes_for(root);
    replace_file(disk, "");
    fs::resize_file(disk, bytes);
    run_checked({"mke2fs", "-q", "-t", "ext4", "-O", "^64bit,^metadata_csum_seed", "-m", "1", "-E",
                 fmt::format("offset={}", mebibyte), "-d", root, disk,
                 fmt::format("{}M", bytes / mebibyte - 2)});
    fs::remove_all(root);
}

void make_bootable(const fs::path& disk, Accelerator accelerator) {
    const auto end = static_cast<std::int64_t>(fs::file_size(disk)) - mebibyte;
    const std::string boot_code = read_file("/usr/lib/EXTLINUX/mbr.bin");
    const Appliance appliance(disk, "raw", accelerator);
    appliance.call(guestfs_part_init, "/dev/sda", "mbr");
    appliance.call(guestfs_part_add, "/dev/sda", "primary", mebibyte / sector_bytes, end / sector_bytes - 1);
    appliance.call(guestfs_part_set_bootable, "/dev/sda", 1, 1);
    appliance.call(guestfs_pwrite_device, "/dev/sda", boot_code.data(), boot_code.size(), 0);
    appliance.call(guestfs_mount, "/dev/sda1", "/");
    appliance.call(guestfs_extlinux, "/boot/extlinux");
    appliance.call(guestfs_shutdown);
}

}  // namespace

bool build_image(const Catalog& catalog, const BuildRequest& request) {
    const auto addition = request.recipe ? std::optional(load_recipe(*request.recipe)) : std::nullopt;
    const auto existing = catalog.find(request.name);
    if (addition || request.name != default_image) {
        check_own_image_name(request.name);
        if (existing && existing->recipe_hash.empty()) {
            throw name_taken(request.name);
        }
    }
    const BuildFolder build_folder(catalog);
    write_plan(build_folder.path() / "plan", addition);
    const std::string recipe_hash = hash_tree(build_folder.path() / "plan");
    if (request.only_if_changed && existing && existing->recipe_hash == recipe_hash) {
        return false;
    }
    const AptSetup apt = host_apt_setup();
    write_apt_settings(build_folder.path() / "build-apt", apt.build);
    write_apt_settings(build_folder.path() / "guest-apt", apt.guest);
    build_folder.run([&] {
        announce(1, 4, "Installing Debian 12 for the image " + request.name);
        bootstrap_root();
        announce(2, 4, "Packing the file system");
        pack_root("root", "disk.raw");
        announce(3, 4,
                 fmt::format("Installing the boot loader (libguestfs, {})", name_of(request.accelerator)));
        make_bootable("disk.raw", request.accelerator);
        announce(4, 4, "Writing the image");
        run_checked({"qemu-img", "convert", "-f", "raw", "-O", "qcow2", "disk.raw", "disk.qcow2"});
    });
    catalog.publish(request.name, build_folder.path() / "disk.qcow2", recipe_hash);
    return true;
}

}  // namespace screenhost::images
