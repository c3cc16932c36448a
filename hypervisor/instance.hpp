#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hypervisor/sockets.hpp"

namespace screenhost::hypervisor {

/// Sockets live here and not in the state folder, whose path may be too long for one.
inline constexpr std::string_view runtime_folder = "/run/screenhost";

/// Whether a screen's id is safe in the name of a file or a domain.
bool is_plain_id(std::string_view id);
/// Throws unless it is.
std::string plain_id(std::string id);

/// The mark that one server puts in the name of all that it makes on the host. Servers share libvirt
/// and the network stack, and each touches only what bears its mark.
class Instance {
public:
    /// Takes 8 characters of [0-9a-z].
    explicit Instance(std::string mark);

    /// The name of a screen's domain, network and socket folder.
    std::string name(const std::string& id) const;
    /// The screen behind such a name, if it is this server's.
    std::optional<std::string> id_of(std::string_view name) const;
    std::vector<std::string> ids_among(const std::vector<std::string>& names) const;

    std::string firewall_table() const { return "screenhost_" + mark_; }
    /// Leaves 5 of the 15 characters that a network interface's name may have.
    std::string interface_prefix() const { return "sh" + mark_; }
    std::string tap_prefix() const { return interface_prefix() + "t"; }

    std::filesystem::path socket_folder(const std::string& id) const;
    /// The screens that have such a folder, sorted. Each running VM has one, and this does not ask libvirt.
    std::vector<std::string> ids_with_sockets() const;
    Sockets sockets(const std::string& id) const;
    // What any server needs to know of a running VM: its address, and which shared RAM it maps, if any.
    std::filesystem::path address_file(const std::string& id) const { return socket_folder(id) / "address"; }
    std::filesystem::path ram_tag_file(const std::string& id) const { return socket_folder(id) / "ram"; }
    // What those hold. Empty if the VM is gone.
    std::string address(const std::string& id) const;
    std::string ram_tag(const std::string& id) const;

private:
    std::string name_prefix() const { return "screenhost-" + mark_ + "-"; }

    std::string mark_;
};

}  // namespace screenhost::hypervisor
