#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hypervisor/sockets.hpp"

namespace screenhost::hypervisor {

/// Sockets live here, since the state folder's path may be too long for a socket's address.
inline constexpr std::string_view runtime_folder = "/run/screenhost";

/// Whether a screen's id is safe in the name of a file or a domain.
bool is_plain_id(std::string_view id);
/// Returns the id, or throws unless is_plain_id().
std::string plain_id(std::string id);

/// Names everything that one server makes on the host. Servers share libvirt and the network stack, so each
/// name holds the server's instance id, and a server touches only what has its own id.
class Instance {
public:
    /// The id is 8 characters of [0-9a-z].
    explicit Instance(std::string instance_id);

    /// Returns the name of a screen's domain, network and socket folder.
    std::string name(const std::string& id) const { return name_prefix() + plain_id(id); }
    /// Returns the id of the screen behind such a name, if the screen is this server's.
    std::optional<std::string> id_of(std::string_view name) const;
    std::vector<std::string> ids_among(const std::vector<std::string>& names) const;

    std::string firewall_table() const { return "screenhost_" + instance_id_; }
    /// The prefix leaves 5 of the 15 characters that a network interface's name may have.
    std::string interface_prefix() const { return "sh" + instance_id_; }
    std::string tap_prefix() const { return interface_prefix() + "t"; }

    std::filesystem::path socket_folder(const std::string& id) const {
        return std::filesystem::path(runtime_folder) / name(id);
    }
    /// Returns the sorted ids that have a socket folder, as every running VM has. It does not ask libvirt.
    std::vector<std::string> ids_with_sockets() const;
    Sockets sockets(const std::string& id) const;
    // These files tell any later server a running VM's address, and which shared RAM the VM maps, if any.
    std::filesystem::path address_file(const std::string& id) const { return socket_folder(id) / "address"; }
    std::filesystem::path ram_tag_file(const std::string& id) const { return socket_folder(id) / "ram"; }
    // These functions read the two files, and return an empty string if the VM is gone.
    std::string address(const std::string& id) const;
    std::string ram_tag(const std::string& id) const;

private:
    std::string name_prefix() const { return "screenhost-" + instance_id_ + "-"; }

    std::string instance_id_;
};

}  // namespace screenhost::hypervisor
