#include "images/windows/payload.hpp"

#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "common/crypto.hpp"
#include "common/embedded.hpp"
#include "common/json.hpp"
#include "common/system/fd.hpp"

namespace screenhost {
std::span<const EmbeddedFile> windows_files();
}

namespace screenhost::images {
namespace fs = std::filesystem;

// The random part is hex, so it cannot contain the account name "user", which Windows would refuse.
std::string new_windows_password() {
    return "Sh-" + sha256_hex(random_text(32)).substr(0, 24);
}

Disc open_drivers(const fs::path& file) {
    return {file, "a virtio-win ISO that has what this Windows needs"};
}

void stage_payload(const fs::path& folder, const Payload& payload, const Disc& drivers) {
    const auto require = [&](const std::string& path) {
        if (!drivers.has(path)) {
            throw drivers.refusal("it lacks " + path + ". Get the newest virtio-win.iso.");
        }
    };
    fs::create_directory(folder);
    for (const auto& [driver, stem] : {std::pair("vioserial", "vioser"), {"netkvm", "netkvm"}}) {
        const std::string source = fmt::format("{}/{}/amd64/", driver, name_of(payload.release));
        for (const char* extension : {".inf", ".sys", ".cat"}) {
            require(source + stem + extension);
        }
        drivers.extract(source + "*", folder / "drivers" / driver);
    }
    const std::string agent = "guest-agent/qemu-ga-x86_64.msi";
    require(agent);
    drivers.extract(agent, folder);

    replace_file(folder / "prepare.ps1", embedded_bytes(windows_files(), "prepare.ps1"));
    replace_file(folder / "screenhost-helper.exe", payload.helper.program, 0700);
    replace_file(folder / "settings.json", Json::object({{"password", payload.password},
                                                         {"helper", payload.helper.path},
                                                         {"imported", payload.imported}})
                                               .dump());
}

std::string answer_file(const Edition& edition, const std::string& product_key, const std::string& password) {
    pugi::xml_document document;
    const std::string_view blank = embedded_bytes(windows_files(), "autounattend.xml");
    document.load_buffer(blank.data(), blank.size(), pugi::parse_default | pugi::parse_declaration);
    const std::map<std::string, std::string> values{{"{language}", edition.language},
                                                    {"{index}", std::to_string(edition.index)},
                                                    {"{key}", product_key},
                                                    {"{password}", password}};
    for (const pugi::xpath_node& blank_space : document.select_nodes("//text()[starts-with(., '{')]")) {
        blank_space.node().set_value(values.at(blank_space.node().value()).c_str());
    }
    // Leave the element out if there is no product key, since Setup stops at an empty one.
    if (product_key.empty()) {
        document.select_node("//UserData").node().remove_child("ProductKey");
    }
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace screenhost::images
