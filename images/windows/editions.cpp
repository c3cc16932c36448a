#include "images/windows/editions.hpp"

#include <boost/algorithm/string.hpp>
#include <boost/endian/conversion.hpp>
#include <fmt/format.h>
#include <pugixml.hpp>

#include "common/text.hpp"

namespace screenhost::images {
namespace {

// The layout of a WIM file's header, which gives the size and offset of the XML that lists its editions.
constexpr std::string_view wim_magic{"MSWIM\0\0\0", 8};
constexpr std::size_t xml_size_at = 72;
constexpr std::size_t xml_offset_at = 80;
constexpr std::size_t wim_header_bytes = 96;
constexpr std::uint64_t max_xml_bytes = 16 << 20;
constexpr int x64_architecture = 9;

struct SetupKey {
    Release release;
    std::string_view edition;
    std::string_view key;
};

/// Product keys from Microsoft's public list of "KMS client setup keys".
constexpr auto setup_keys =
    std::to_array<SetupKey>({{Release::Windows11, "Professional", "W269N-WFGWX-YVC9B-4J6C9-T83GX"},
                             {Release::Windows11, "Enterprise", "NPPR9-FWDCX-D2C8J-H872K-2YT43"},
                             {Release::Windows11, "Education", "NW6C2-QMPVW-D7KKK-3GKT6-VCFB2"},
                             {Release::Server2022, "ServerStandard", "VDYBN-27WPP-V4HQT-9VMD4-VMK7H"},
                             {Release::Server2022, "ServerDatacenter", "WX4NM-KYWYW-QJJR4-XV3QB-6VM33"},
                             {Release::Server2025, "ServerStandard", "TVRH6-WHNXV-R9WG3-9XRFY-MY832"},
                             {Release::Server2025, "ServerDatacenter", "D764K-2NDRG-47T6Q-P8T8W-YP6DF"}});

/// Puts single spaces around each word, as in " windows 11 pro ", so that a search matches only whole words.
std::string spaced_words(std::string_view name) {
    std::vector<std::string> words;
    boost::split(words, " " + lower_case(name) + " ", boost::is_any_of(" ()\t\r\n"),
                 boost::token_compress_on);
    return boost::join(words, " ");
}

/// Returns the editions whose names match `wanted` best.
std::vector<Edition> editions_named(std::vector<Edition> editions, const std::string& wanted) {
    const std::string words = spaced_words(wanted);
    const auto closeness = [&](const Edition& edition) {
        const std::string name = spaced_words(edition.name);
        if (name == words || parse_int(wanted) == edition.index) {
            return 3;
        }
        if (!edition.release || name.find(words) == std::string::npos) {
            return 0;
        }
        // A match at the end ranks higher, so that "Pro" does not choose "Pro N".
        return name.ends_with(words) && !wanted.empty() ? 2 : 1;
    };
    int best = 1;
    for (const Edition& edition : editions) {
        best = std::max(best, closeness(edition));
    }
    std::erase_if(editions, [&](const Edition& edition) { return closeness(edition) != best; });
    return editions;
}

}  // namespace

std::optional<Release> release_of(std::string_view installation_type, std::int64_t build) {
    if (installation_type == "Client" && build >= 22000) {
        return Release::Windows11;
    }
    if (installation_type == "Server" && build >= 20348) {
        return build >= 26100 ? Release::Server2025 : Release::Server2022;
    }
    return std::nullopt;
}

std::vector<Edition> parse_editions(std::string_view utf16) {
    pugi::xml_document document;
    std::vector<Edition> editions;
    if (!document.load_buffer(utf16.data(), utf16.size(), pugi::parse_default, pugi::encoding_utf16_le)) {
        return editions;
    }
    for (const pugi::xml_node image : document.child("WIM").children("IMAGE")) {
        const pugi::xml_node windows = image.child("WINDOWS");
        Edition& edition = editions.emplace_back(
            Edition{.index = image.attribute("INDEX").as_int(),
                    .name = clip(image.child("DISPLAYNAME").text().as_string(image.child_value("NAME")), 120),
                    .id = windows.child_value("EDITIONID"),
                    .language = windows.child("LANGUAGES").child("DEFAULT").text().as_string("en-US"),
                    .bytes = image.child("TOTALBYTES").text().as_ullong()});
        if (windows.child("ARCH").text().as_int() == x64_architecture) {
            edition.release = release_of(windows.child_value("INSTALLATIONTYPE"),
                                         windows.child("VERSION").child("BUILD").text().as_int());
        }
    }
    return editions;
}

std::vector<Edition> read_editions(const Disc& disc) {
    std::string archive;
    for (const char* path : {"sources/install.swm", "sources/install.esd", "sources/install.wim"}) {
        archive = disc.has(path) ? path : archive;
    }
    if (archive.empty()) {
        throw disc.refusal("it has no sources/install.wim.");
    }
    if (!disc.has("efi/boot/bootx64.efi")) {
        throw disc.refusal("it has no efi/boot/bootx64.efi, so it does not boot on x64 with UEFI.");
    }
    std::vector<Edition> editions;
    if (const std::string header = disc.read(archive, 0, wim_header_bytes);
        header.size() == wim_header_bytes && header.starts_with(wim_magic)) {
        const auto* bytes = reinterpret_cast<const unsigned char*>(header.data());
        editions = parse_editions(
            disc.read(archive, boost::endian::load_little_u56(bytes + xml_offset_at),
                      std::min(boost::endian::load_little_u56(bytes + xml_size_at), max_xml_bytes)));
    }
    if (editions.empty()) {
        throw disc.refusal("its " + archive + " is damaged.");
    }
    return editions;
}

Edition choose_edition(const std::vector<Edition>& editions, const std::string& wanted,
                       const std::filesystem::path& file) {
    const std::vector<Edition> named = editions_named(editions, wanted);
    if (named.size() == 1 && named.front().release) {
        return named.front();
    }
    std::string list;
    for (const Edition& edition : editions) {
        list += fmt::format("\n  {:2}  {}{}", edition.index, edition.name,
                            edition.release ? "" : "  (cannot be a screen)");
    }
    std::string problem = "has several editions";
    if (!wanted.empty() && named.size() != 1) {
        problem = fmt::format("has {} \"{}\"", named.empty() ? "no edition" : "several editions like",
                              clip(wanted, 80));
    } else if (named.size() <= 1) {
        throw Error(Code::InvalidArgument,
                    fmt::format("A screen needs {}. {} has:{}", supported_releases, file.string(), list));
    }
    throw Error(Code::InvalidArgument, fmt::format("{} {}. Give --edition one of these names or numbers:{}",
                                                   file.string(), problem, list));
}

std::string product_key_for(const Edition& edition, const std::string& given) {
    if (!given.empty()) {
        std::string key = boost::to_upper_copy(given);
        std::erase_if(key, boost::is_any_of("- \t\r\n"));
        if (key.size() != 25 || key.find_first_not_of("2346789BCDFGHJKMNPQRTVWXY") != std::string::npos) {
            throw Error(Code::InvalidArgument,
                        "--product-key is not a product key. One has five groups of five, made of "
                        "2346789 and BCDFGHJKMNPQRTVWXY.");
        }
        for (const std::size_t dash : {20, 15, 10, 5}) {
            key.insert(dash, "-");
        }
        return key;
    }
    if (edition.id.find("Eval") != std::string::npos) {
        return "";
    }
    for (const SetupKey& known : setup_keys) {
        if (known.release == edition.release && known.edition == edition.id) {
            return std::string(known.key);
        }
    }
    throw Error(Code::InvalidArgument, edition.name + " does not install without a key. Give --product-key.");
}

}  // namespace screenhost::images
