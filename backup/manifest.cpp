#include "backup/manifest.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "backup/new_folder.hpp"
#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "common/time.hpp"
#include "store/store.hpp"

namespace screenhost::backup {
namespace fs = std::filesystem;
namespace {

constexpr const char* manifest_name = "manifest.json";
constexpr int backup_format = 1;

Manifest::File measure_file(const fs::path& path) {
    const Fd file = open_file(path, O_RDONLY);
    std::string piece(std::min<std::uintmax_t>(fs::file_size(path) + 1, 1 << 20), '\0');
    Sha256 hash;
    std::uint64_t size = 0;
    while (const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), piece.data(), piece.size()))) {
        if (count < 0) {
            throw errno_error("Cannot read '" + path.string() + "'");
        }
        hash.add({piece.data(), static_cast<std::size_t>(count)});
        size += count;
    }
    return {size, hash.hex(), stored_bytes(path)};
}

Error damaged(const fs::path& folder, const std::string& name, const std::string& how) {
    return {Code::InvalidArgument,
            fmt::format("The backup '{}' is damaged: {} {}. Use another copy of it, or an earlier backup.",
                        folder.string(), clip(name, 200), how)};
}

bool is_plain_name(const std::string& name) {
    return !name.empty() && !name.starts_with('.') && name.find('/') == std::string::npos;
}

Json names_json(const Contents::Names& names) {
    Json json = Json::object();
    for (const auto& [id, list] : names) {
        json.set(id, Json::array_of(list, std::identity()));
    }
    return json;
}

/// The manifest's checksum covers its parsed JSON, so changed line endings do not invalidate it.
Manifest parse_manifest(Json json) {
    if (const Json hash = json["sha256"]; hash != sha256_hex(json.erase("sha256").canonical())) {
        throw Error(Code::InvalidArgument, "its checksum differs");
    }
    Manifest manifest;
    for (const auto& [path, file] : json["files"].members()) {
        if (!std::ranges::all_of(split(path, '/'), is_plain_name)) {
            throw Error(Code::InvalidArgument, "it names a file outside the backup");
        }
        manifest.files[path] = {static_cast<std::uint64_t>(file["size"].as_int()),
                                file["sha256"].as_string()};
    }
    bool whole = manifest.files.contains(store::database_name) && json.has("disks");
    for (const auto& [kind, names] :
         {std::pair("disks", &manifest.contents.disks), {"saves", &manifest.contents.saves}}) {
        for (const auto& [id, list] : json[kind].members()) {
            for (const Json& name : list.items()) {
                whole = whole &&
                        manifest.files.contains(shared_path((*names)[id].emplace_back(name.as_string())));
            }
        }
    }
    for (const auto& [id, names] : manifest.contents.disks) {
        whole = whole && manifest.files.contains(overlay_path(id));
    }
    return whole ? manifest : throw Error(Code::InvalidArgument, "it leaves out a file that is needed");
}

}  // namespace

fs::path shared_path(const std::string& name) {
    return "shared/" + name;
}

fs::path overlay_path(const std::string& screen_id) {
    return "disks/" + screen_id + ".qcow2";
}

Summary Manifest::summary() const {
    const auto saves = std::ranges::count_if(
        contents.saves, [this](const auto& save) { return !contents.disks.contains(save.first); });
    Summary summary{.disks = contents.disks.size(), .saves = static_cast<std::size_t>(saves)};
    for (const auto& [path, file] : files) {
        summary.bytes += file.stored;
    }
    return summary;
}

Manifest write_manifest(const fs::path& folder, Contents contents) {
    Manifest manifest{.contents = std::move(contents)};
    Json json = Json::object({{"format", backup_format},
                              {"made_at", format_time(Clock().now())},
                              {"disks", names_json(manifest.contents.disks)},
                              {"saves", names_json(manifest.contents.saves)},
                              {"files", Json::object()}});
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) {
            const std::string path = entry.path().lexically_relative(folder);
            const Manifest::File& file = manifest.files[path] = measure_file(entry.path());
            json["files"].set(path, Json::object({{"size", file.size}, {"sha256", file.sha256}}));
        }
    }
    flush_file_system(folder);
    replace_file(folder / manifest_name, json.set("sha256", sha256_hex(json.canonical())).dump() + "\n");
    flush_file_system(folder);
    return manifest;
}

Manifest read_manifest(const fs::path& folder) {
    if (!fs::is_regular_file(folder / manifest_name)) {
        throw Error(Code::InvalidArgument,
                    fmt::format("'{}' is not a whole backup: it has no {}. Give the folder that "
                                "'screenhost backup' made.",
                                folder.string(), manifest_name));
    }
    const std::string text = read_file(folder / manifest_name);
    Json json;
    Manifest manifest;
    try {
        json = Json::parse(without_bom(text));
        manifest = parse_manifest(json);
    } catch (const Error& error) {
        if (!json["format"].is_int() || json["format"].as_int() <= backup_format) {
            throw damaged(folder, manifest_name, fmt::format("cannot be used ({})", error.what()));
        }
    }
    if (json["format"] != backup_format) {
        throw Error(
            Code::InvalidArgument,
            fmt::format(
                "The backup '{}' has format {}, which this screenhost does not know. Upgrade screenhost.",
                folder.string(), clip(json["format"].dump(), 20)));
    }
    // Sizes are checked first, so that a file which is missing or cut short is reported at once.
    for (const auto& [path, file] : manifest.files) {
        if (!fs::is_regular_file(folder / path)) {
            throw damaged(folder, path, "is missing");
        }
        if (const std::uintmax_t size = fs::file_size(folder / path); size != file.size) {
            throw damaged(folder, path, fmt::format("has {} bytes, and should have {}", size, file.size));
        }
    }
    for (auto& [path, file] : manifest.files) {
        const auto listed = std::exchange(file, measure_file(folder / path));
        if (file.sha256 != listed.sha256) {
            throw damaged(folder, path, "does not match its checksum");
        }
    }
    return manifest;
}

Summary verify(const fs::path& folder) {
    return read_manifest(folder).summary();
}

}  // namespace screenhost::backup
