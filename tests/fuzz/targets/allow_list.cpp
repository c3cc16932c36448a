#include "hypervisor/network/allow_list.hpp"

#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {

bool allow_list(std::string_view bytes) {
    static const hypervisor::Policy policy{.open_private = {hypervisor::parse_open_private("10.1.0.0/16")}};
    std::string entry;
    if (!accepts({Code::InvalidArgument},
                 [&] { entry = hypervisor::normal_entry(std::string(bytes), policy); })) {
        return false;
    }
    // It goes into the firewall's rules and dnsmasq's options.
    require(entry.find_first_not_of(hypervisor::is_range(entry)
                                        ? "0123456789./"
                                        : "abcdefghijklmnopqrstuvwxyz0123456789-_.") == std::string::npos,
            "an entry has no special character");
    require(hypervisor::normal_entry(entry, policy) == entry, "an entry has one form");
    return true;
}

}  // namespace screenhost::fuzz
