#include "cli/options.hpp"

namespace screenhost::cli {

std::string variable_for(const std::string& flag) {
    std::string name = "SCREENHOST_";
    for (const unsigned char c : flag.substr(2)) {
        name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
    }
    return name;
}

void add_state_option(CLI::App& command, std::filesystem::path& folder) {
    folder = "/var/lib/screenhost/state";
    add_setting(command, "--state", folder, "Folder for the database, disks and screenshots")
        ->type_name("DIR");
}

void add_images_option(CLI::App& command, std::filesystem::path& folder) {
    folder = "/var/lib/screenhost/images";
    add_setting(command, "--images", folder, "Folder for guest images")->type_name("DIR");
}

}  // namespace screenhost::cli
