#pragma once

#include <optional>
#include <vector>

#include "images/windows/disc.hpp"

namespace screenhost::images {

enum class Release { Windows11, Server2022, Server2025 };

/// Each release's name is that of its driver folder on the virtio-win ISO.
constexpr auto names_of(Release /*tag*/) {
    return make_names("w11", "2k22", "2k25");
}

/// Returns nothing for an unsupported Windows. `installation_type` is Windows' own value, such as "Client".
std::optional<Release> release_of(std::string_view installation_type, std::int64_t build);
inline constexpr std::string_view supported_releases =
    "Windows 11, or Server 2022 or 2025 with the Desktop Experience, for x64";

/// One of the systems that a disc can install.
struct Edition {
    int index = 0;
    std::string name;
    std::string id;        // Such as "Professional" or "ServerStandardEval".
    std::string language;  // Such as "en-US".
    std::optional<Release> release;
    std::uint64_t bytes = 0;
};

/// Throws unless the disc installs Windows.
std::vector<Edition> read_editions(const Disc& disc);
/// Parses the XML at the end of a WIM file. Returns no editions if the XML is malformed.
std::vector<Edition> parse_editions(std::string_view utf16);

/// Returns the one edition that matches `wanted`, or throws with the list of choices. `wanted` is a number, a
/// name, or words from a name. It may be empty if only one edition is supported.
Edition choose_edition(const std::vector<Edition>& editions, const std::string& wanted,
                       const std::filesystem::path& file);

/// Returns the given product key, normalized. If none was given, returns a public product key that installs
/// the edition without activating it, or an empty string for an evaluation edition, which needs none.
std::string product_key_for(const Edition& edition, const std::string& given);

}  // namespace screenhost::images
