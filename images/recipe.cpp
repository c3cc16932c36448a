#include "images/recipe.hpp"

#include <array>
#include <fstream>
#include <set>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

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

constexpr std::uintmax_t max_recipe_bytes = 1 << 20;

[[noreturn]] void reject(const YAML::Node& node, const std::string& message) {
    throw YAML::Exception(node.Mark(), message);
}

struct IgnoredEvents : YAML::EventHandler {
    using Mark = const YAML::Mark&;
    using Text = const std::string&;
    void OnDocumentStart(Mark) override {}
    void OnDocumentEnd() override {}
    void OnNull(Mark, YAML::anchor_t) override {}
    void OnAlias(Mark, YAML::anchor_t) override {}
    void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
    void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnMapEnd() override {}
};

// Rejects text after the first YAML document. YAML::Load would ignore it, and LoadAll hangs on a stray comma.
YAML::Node only_document(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    IgnoredEvents events;
    parser.HandleNextDocument(events);
    if (parser) {
        throw YAML::Exception(YAML::Mark::null_mark(),
                              "More text follows the recipe. Start every key in the same column, and "
                              "remove any \"---\" between them.");
    }
    return YAML::Load(text);
}

std::string text_of(const YAML::Node& node, std::string_view what) {
    if (!node.IsScalar() || node.Scalar().empty() || node.Scalar().find('\0') != std::string::npos) {
        reject(node, fmt::format("Expected {} here.", what));
    }
    return node.Scalar();
}

/// A single value counts as a list of one.
std::vector<YAML::Node> items_of(const YAML::Node& node) {
    return node.IsSequence() ? std::vector<YAML::Node>(node.begin(), node.end()) : std::vector{node};
}

// Validates a package name strictly, since apt would read other characters as options or patterns.
std::string package_in(const YAML::Node& node) {
    std::string name = lower_case(text_of(node, "a package name"));
    if (name.find_first_of("+.-") == 0 || name.ends_with('-') ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+.-") != std::string::npos) {
        reject(node, fmt::format("\"{}\" is not a package name. List packages like this: [vim, gimp].",
                                 clip(node.Scalar(), 80)));
    }
    return name;
}

fs::path source_in(const YAML::Node& node, const fs::path& folder) {
    const fs::path path = folder / text_of(node, "the path of a file on this host");
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored) && !fs::is_directory(path, ignored)) {
        reject(node, fmt::format("There is no file or folder \"{}\". Paths start from the recipe's folder.",
                                 clip(path.string(), 300)));
    }
    return fs::canonical(path);
}

Copy copy_in(const YAML::Node& target, const YAML::Node& source, const fs::path& folder) {
    fs::path to = text_of(target, "a path in the guest");
    if (!to.is_absolute()) {
        reject(target, fmt::format("\"{}\" is not an absolute path. The path in the guest comes first, like "
                                   "this: \"/etc/motd: motd.txt\".",
                                   clip(to.string(), 300)));
    }
    const fs::path from = source_in(source, folder);
    to = to.lexically_normal();
    if (!to.has_filename()) {
        to = fs::is_directory(from) ? to.parent_path() : to / fs::path(source.Scalar()).filename();
    }
    return {from, to};
}

void read_section(Recipe& recipe, const std::string& key, const YAML::Node& value, const fs::path& folder) {
    for (const YAML::Node& item : items_of(value)) {
        if (key == "packages") {
            recipe.packages.push_back(package_in(item));
        } else if (key == "scripts") {
            recipe.scripts.push_back(source_in(item, folder));
            if (fs::is_directory(recipe.scripts.back())) {
                reject(item, "This is a folder. Name each script in it.");
            }
        } else if (item.IsMap()) {
            for (const auto& entry : item) {
                recipe.files.push_back(copy_in(entry.first, entry.second, folder));
            }
        } else {
            reject(item, "Write each file as \"/path/in/guest: path/on/host\".");
        }
    }
}

Recipe recipe_in(const YAML::Node& document, const fs::path& folder) {
    if (!document.IsMap()) {
        reject(document, "A recipe is YAML with any of the keys packages, files and scripts.");
    }
    Recipe recipe;
    for (const auto& entry : document) {
        const std::string key = lower_case(text_of(entry.first, "a key"));
        if (key != "packages" && key != "files" && key != "scripts") {
            reject(entry.first, fmt::format("Unknown key \"{}\". The keys are packages, files and scripts.",
                                            clip(entry.first.Scalar(), 80)));
        }
        if (!entry.second.IsNull()) {
            read_section(recipe, key, entry.second, folder);
        }
    }
    return recipe;
}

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

// Copies a script without any BOM or CRLF line ends from Windows, which would break its "#!" line.
void stage_script(const fs::path& script, const fs::path& step) {
    std::string text(without_bom(read_file(script)));
    if (text.substr(0, text.find('\n')).ends_with('\r')) {
        boost::replace_all(text, "\r\n", "\n");
    }
    write_new(step, text, true);
}

}  // namespace

Recipe load_recipe(const fs::path& file) {
    if (!fs::is_regular_file(file) || fs::file_size(file) > max_recipe_bytes) {
        throw Error(Code::InvalidArgument,
                    file.string() + " is not a recipe. Give the path of a YAML file of at most 1 MiB.");
    }
    try {
        return recipe_in(only_document(read_file(file)), fs::absolute(file).parent_path());
    } catch (const YAML::Exception& error) {
        const std::string line = error.mark.is_null() ? "" : fmt::format(", line {}", error.mark.line + 1);
        const char* kind =
            dynamic_cast<const YAML::ParserException*>(&error) != nullptr ? "Not valid YAML: " : "";
        throw Error(Code::InvalidArgument,
                    fmt::format("{}{}: {}{}", file.string(), line, kind, valid_utf8(error.msg)));
    }
}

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
    // Stage each copy in its own folder, so that it cannot be written through a symlink from another copy.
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
        // Hash only the rwx bits, since folders may inherit a set-group-id bit from the images folder.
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
