#include "hypervisor/instance.hpp"

#include <fstream>

#include "common/error.hpp"
#include "hypervisor/folders.hpp"

namespace screenhost::hypervisor {
namespace {

std::string word_in(const std::filesystem::path& file) {
    std::string word;
    std::ifstream(file) >> word;
    return word;
}

}  // namespace

bool is_plain_id(std::string_view id) {
    return !id.empty() && id.size() <= 40 &&
           id.find_first_not_of("0123456789abcdefghijklmnopqrstuvwxyz_") == std::string_view::npos;
}

std::string plain_id(std::string id) {
    if (!is_plain_id(id)) {
        throw Error(Code::Internal, "'" + id + "' is not a screen id.");
    }
    return id;
}

Instance::Instance(std::string instance_id) : instance_id_(std::move(instance_id)) {
    if (instance_id_.size() != 8 || !is_plain_id(instance_id_)) {
        throw Error(Code::Internal, "The instance id '" + instance_id_ + "' is not 8 letters or digits.");
    }
}

std::optional<std::string> Instance::id_of(std::string_view name) const {
    const std::string prefix = name_prefix();
    if (!name.starts_with(prefix) || !is_plain_id(name.substr(prefix.size()))) {
        return std::nullopt;
    }
    return std::string(name.substr(prefix.size()));
}

std::vector<std::string> Instance::ids_among(const std::vector<std::string>& names) const {
    std::vector<std::string> ids;
    for (const std::string& name : names) {
        if (const auto id = id_of(name)) {
            ids.push_back(*id);
        }
    }
    return ids;
}

std::vector<std::string> Instance::ids_with_sockets() const {
    return ids_among(names_in(runtime_folder));
}

std::string Instance::address(const std::string& id) const {
    return word_in(address_file(id));
}

std::string Instance::ram_tag(const std::string& id) const {
    return word_in(ram_tag_file(id));
}

Sockets Instance::sockets(const std::string& id) const {
    const std::filesystem::path folder = socket_folder(id);
    return {folder / "qmp", folder / "agent", folder / "helper", folder / "desktop"};
}

}  // namespace screenhost::hypervisor
