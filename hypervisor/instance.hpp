#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "hypervisor/folders.hpp"

namespace screenhost::hypervisor {

/// The Unix sockets on which one VM's QEMU listens. Each socket takes one client at a time, and each path
/// fits in a sockaddr_un.
struct Sockets {
    std::filesystem::path qmp;
    // These connect to the guest's virtio ports org.qemu.guest_agent.0 and org.screenhost.{helper,desktop}.0.
    std::filesystem::path agent;
    std::filesystem::path helper;
    std::filesystem::path desktop;
};

/// The folder for VMs' sockets. The state folder's path could be too long for a socket address.
inline constexpr std::string_view runtime_folder = "/run/screenhost";

/// Whether a screen's id is safe in the name of a file or a domain.
inline bool is_plain_id(std::string_view id) {
    return !id.empty() && id.size() <= 40 &&
           id.find_first_not_of("0123456789abcdefghijklmnopqrstuvwxyz_") == std::string_view::npos;
}

/// Returns the id, or throws unless is_plain_id().
inline std::string plain_id(std::string id) {
    if (!is_plain_id(id)) {
        throw Error(Code::Internal, "'" + id + "' is not a screen id.");
    }
    return id;
}

/// Generates the names of everything that one server creates on the host. Servers share libvirt and the
/// network stack, so each name contains the server's instance id, and a server touches only its own.
class Instance {
public:
    /// The id is 8 characters of [0-9a-z].
    explicit Instance(std::string instance_id) : instance_id_(std::move(instance_id)) {
        if (instance_id_.size() != 8 || !is_plain_id(instance_id_)) {
            throw Error(Code::Internal, "The instance id '" + instance_id_ + "' is not 8 letters or digits.");
        }
    }

    /// Returns the name of a screen's domain, network and socket folder.
    std::string name(const std::string& id) const { return name_prefix() + plain_id(id); }

    /// The inverse of name(). Returns nothing if the name does not belong to this server.
    std::optional<std::string> id_of(std::string_view name) const {
        const std::string prefix = name_prefix();
        if (!name.starts_with(prefix) || !is_plain_id(name.substr(prefix.size()))) {
            return std::nullopt;
        }
        return std::string(name.substr(prefix.size()));
    }

    std::vector<std::string> ids_among(const std::vector<std::string>& names) const {
        std::vector<std::string> ids;
        for (const std::string& name : names) {
            if (const auto id = id_of(name)) {
                ids.push_back(*id);
            }
        }
        return ids;
    }

    std::string firewall_table() const { return "screenhost_" + instance_id_; }
    /// The prefix takes 10 of the 15 characters allowed in a network interface's name.
    std::string interface_prefix() const { return "sh" + instance_id_; }
    std::string tap_prefix() const { return interface_prefix() + "t"; }

    std::filesystem::path socket_folder(const std::string& id) const {
        return std::filesystem::path(runtime_folder) / name(id);
    }
    /// Returns the sorted ids of screens with a socket folder, which every running VM has. Needs no libvirt.
    std::vector<std::string> ids_with_sockets() const { return ids_among(names_in(runtime_folder)); }

    Sockets sockets(const std::string& id) const {
        const std::filesystem::path folder = socket_folder(id);
        return {folder / "qmp", folder / "agent", folder / "helper", folder / "desktop"};
    }

    // These files record a running VM's IP address and its SharedRam tag, if any, for a restarted server.
    std::filesystem::path address_file(const std::string& id) const { return socket_folder(id) / "address"; }
    std::filesystem::path ram_tag_file(const std::string& id) const { return socket_folder(id) / "ram"; }
    // These functions read the two files, and return an empty string if the VM is gone.
    std::string address(const std::string& id) const { return word_in(address_file(id)); }
    std::string ram_tag(const std::string& id) const { return word_in(ram_tag_file(id)); }

private:
    static std::string word_in(const std::filesystem::path& file) {
        std::string word;
        std::ifstream(file) >> word;
        return word;
    }

    std::string name_prefix() const { return "screenhost-" + instance_id_ + "-"; }

    std::string instance_id_;
};

}  // namespace screenhost::hypervisor
