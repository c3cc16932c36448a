#pragma once

#include "images/windows/editions.hpp"

// The payload is the set of files that turn a Windows guest into a screen. files/prepare.ps1 installs them.
namespace screenhost::images {

struct WindowsHelper {
    std::string_view program;
    /// The path at which the program is installed in the guest.
    std::string path;
};

struct Payload {
    WindowsHelper helper;
    Release release = Release::Windows11;
    /// The password of the account `user`.
    std::string password;
    /// True for an imported disk, which installs the payload at a screen's first boot and not in a setup VM.
    bool imported = false;
};

/// Returns a random password that meets Windows Server's rules.
std::string new_windows_password();

Disc open_drivers(const std::filesystem::path& file);
/// Writes the payload into a new folder. Throws if the disc lacks one of the drivers.
void stage_payload(const std::filesystem::path& folder, const Payload& payload, const Disc& drivers);

/// Returns the text of autounattend.xml, which looks for the payload on the disc labelled `payload_label`.
std::string answer_file(const Edition& edition, const std::string& product_key, const std::string& password);
inline constexpr const char* payload_label = "SCREENHOST";

}  // namespace screenhost::images
