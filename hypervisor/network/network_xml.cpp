#include "hypervisor/network/network_xml.hpp"

#include <fmt/format.h>

#include "common/crypto.hpp"
#include "hypervisor/network/allow_list.hpp"
#include "hypervisor/network/firewall.hpp"
#include "hypervisor/xml.hpp"

namespace screenhost::hypervisor {
namespace {

std::vector<std::string> dnsmasq_options(const NetworkPlan& plan) {
    // Do not reveal the names in the host's /etc/hosts to the guest.
    std::vector<std::string> options{"no-hosts"};
    if (plan.egress != Egress::AllowList) {
        return options;
    }
    // Give dnsmasq no default server, so that it forwards only the listed domains: even a DNS query can leak
    // data. dnsmasq adds only uncached answers to the firewall's set, so turn its cache off and keep TTLs
    // short. A lost set is then soon refilled.
    options.insert(options.end(), {"no-resolv", "address=/#/", "cache-size=0", "max-ttl=30"});
    for (const std::string& entry : plan.allowed) {
        if (!is_range(entry)) {
            for (const std::string& server : plan.name_servers) {
                options.push_back(fmt::format("server=/{}/{}", entry, server));
            }
            options.push_back(fmt::format("nftset=/{}/{}", entry, plan.resolved_set));
        }
    }
    return options;
}

}  // namespace

std::string mac_address(const std::string& id) {
    const std::string hash = sha256_hex(id);
    return fmt::format("52:54:00:{}:{}:{}", hash.substr(0, 2), hash.substr(2, 2), hash.substr(4, 2));
}

NetworkPlan plan_network(const Instance& instance, const std::string& id, const Slot& slot, Egress egress) {
    return {.name = instance.name(id),
            .bridge = fmt::format("{}{:04x}", bridge_prefix(instance, egress), slot.number),
            // The firewall must match the tap's name too, since some multicast frames bypass the bridge.
            .tap = fmt::format("{}{:04x}", instance.tap_prefix(), slot.number),
            .mac = mac_address(id),
            .subnet = slot.subnet,
            .egress = egress,
            .resolved_set = fmt::format("4#inet#{}#{}", instance.firewall_table(), resolved_set(id))};
}

std::string network_xml(const NetworkPlan& plan) {
    const bool online = plan.egress != Egress::None;
    pugi::xml_document document;
    const pugi::xml_node network =
        add(document, "network", {{"xmlns:dnsmasq", "http://libvirt.org/schemas/network/dnsmasq/1.0"}});
    add_text(network, "name", plan.name);
    if (online) {
        add(network, "forward", {{"mode", "nat"}});
    }
    add(network, "bridge", {{"name", plan.bridge}, {"stp", "off"}, {"delay", "0"}});
    add(network, "dns", {{"enable", online ? "yes" : "no"}});

    const pugi::xml_node ip = add(
        network, "ip", {{"address", plan.subnet.address(1)}, {"prefix", std::to_string(plan.subnet.prefix)}});
    const pugi::xml_node dhcp = add(ip, "dhcp");
    add(dhcp, "host", {{"mac", plan.mac}, {"ip", plan.subnet.address(2)}});

    const pugi::xml_node options = add(network, "dnsmasq:options");
    for (const std::string& option : dnsmasq_options(plan)) {
        add(options, "dnsmasq:option", {{"value", option}});
    }
    return to_text(document);
}

}  // namespace screenhost::hypervisor
