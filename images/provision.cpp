#include "images/provision.hpp"

#include <array>
#include <fstream>
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/embedded.hpp"
#include "common/error.hpp"
#include "common/system/fd.hpp"
#include "common/text.hpp"

namespace screenhost {
std::span<const EmbeddedFile> recipe_files();
}

namespace screenhost::images {

namespace fs = std::filesystem;

namespace {

void write_new(const fs::path& path, std::string_view bytes, bool executable) {
    fs::create_directories(path.parent_path());
    write_all(open_file(path, O_WRONLY | O_CREAT | O_EXCL, executable ? 0755 : 0644), bytes);
}

void stage_copy(const Copy& copy, const fs::path& step) {
    if (fs::weakly_canonical(step).string().starts_with((copy.from / "").string())) {
        throw Error(Code::InvalidArgument, "The recipe copies " + copy.from.string() +
                                               ", which holds the images folder. Name a smaller folder.");
    }
    const fs::path target = step / copy.to.relative_path();
    fs::create_directories(target.parent_path());
    fs::copy(copy.from, target, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
}

// A script that was saved on Windows would not get past its first line.
void stage_script(const fs::path& script, const fs::path& step) {
    std::string text(without_bom(read_file(script)));
    if (text.substr(0, text.find('\n')).ends_with('\r')) {
        boost::replace_all(text, "\r\n", "\n");
    }
    write_new(step, text, true);
}

}  // namespace

void unpack_builtin_recipes(const fs::path& folder) {
    for (const EmbeddedFile& file : recipe_files()) {
        write_new(folder / file.name, file.bytes, file.bytes.starts_with("#!"));
    }
}

void stage_provisioning(const fs::path& folder, const fs::path& builtin_recipes,
                        const std::vector<Recipe>& recipes) {
    int count = 0;
    const auto next_step = [&](const fs::path& source) {
        return folder / "steps" / fmt::format("{:06}-{}", ++count, source.filename().string());
    };
    // Each copy has a step to itself, so that no copy is written through a symlink that another copy brought.
    for (const Recipe& recipe : recipes) {
        for (const Copy& copy : recipe.files) {
            stage_copy(copy, next_step("files"));
        }
        for (const fs::path& script : recipe.scripts) {
            stage_script(script, next_step(script));
        }
    }
    stage_script(builtin_recipes / "provision.sh", folder / "provision.sh");
}

std::string hash_tree(const fs::path& folder) {
    const std::set<fs::path> paths(fs::recursive_directory_iterator(folder), {});
    Sha256 hash;
    std::array<char, 1 << 16> buffer{};
    for (const fs::path& path : paths) {
        const fs::file_status status = fs::symlink_status(path);
        // A folder may inherit a set-group-id bit from wherever the images are kept.
        hash.add(fmt::format("\n{} {:o} {}\n", path.lexically_relative(folder).string(),
                             static_cast<unsigned>(status.permissions() & fs::perms::all),
                             fs::is_symlink(status) ? fs::read_symlink(path).string() : ""));
        if (fs::is_regular_file(status)) {
            for (std::ifstream file(path); file;) {
                file.read(buffer.data(), buffer.size());
                hash.add({buffer.data(), static_cast<std::size_t>(file.gcount())});
            }
        }
    }
    return hash.hex();
}

}  // namespace screenhost::images
