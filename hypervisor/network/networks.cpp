#include "hypervisor/network/networks.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>

#include "common/system/fd.hpp"
#include "common/system/process.hpp"
#include "hypervisor/libvirt.hpp"

namespace screenhost::hypervisor {
namespace {

/// Makes the host ignore ARP from outside an interface's own subnet. The firewall does not see ARP, and
/// forged requests would fill the host's neighbour table and reveal its addresses.
void restrict_arp(const std::string& interface) {
    write_all(open_file("/proc/sys/net/ipv4/conf/" + interface + "/arp_ignore", O_WRONLY), "2");
}

}  // namespace

Networks::Networks(Instance instance, const Policy& policy)
    : instance_(std::move(instance)), ceiling_(policy.ceiling), firewall_(instance_, policy, ids()) {}

NetworkPlan Networks::create(const std::string& id, const Shape& shape) {
    if (const std::scoped_lock lock(mutex_); made_.contains(id)) {
        return made_[id];
    }
    const std::filesystem::path resolv_conf = "/etc/resolv.conf";
    const std::vector<std::string> servers = name_servers(exists(resolv_conf) ? read_file(resolv_conf) : "");
    NetworkPlan plan =
        plan_network(instance_, id, reserve_slot(id, servers), std::min(shape.egress, ceiling_));
    plan.allowed = shape.allowed;
    plan.name_servers = servers;
    if (plan.egress == Egress::AllowList && servers.empty()) {
        spdlog::warn("The host has no name server, so {} reaches none of its domains until it is restarted",
                     id);
    }
    firewall_.add_screen(id, plan);
    const Connection connection = connect_libvirt();
    if (!Network(virNetworkCreateXML(connection.get(), network_xml(plan).c_str()))) {
        const bool lost_chains =
            std::string_view(virGetLastErrorMessage()).find("LIBVIRT_") != std::string::npos;
        throw libvirt_error(lost_chains
                                ? "libvirt has lost its firewall rules, as in a reload of the firewall, "
                                  "so restart libvirtd"
                                : "Cannot start the screen's network");
    }
    restrict_arp(plan.bridge);
    make_fail_closed(instance_, {plan.bridge});
    const std::scoped_lock lock(mutex_);
    return made_[id] = plan;
}

void Networks::secure_tap(const NetworkPlan& plan) const {
    restrict_arp(plan.tap);
    make_fail_closed(instance_, {plan.tap});
}

bool Networks::has(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    return made_.contains(id);
}

Slot Networks::reserve_slot(const std::string& id, const std::vector<std::string>& servers) {
    std::vector<Subnet> taken =
        routed_subnets(run_checked({"ip", "-json", "-4", "route", "show", "table", "all"}));
    // Avoid the name servers' addresses too. The routes do not show those behind the default route.
    for (const std::string& server : servers) {
        if (server.find(':') == std::string::npos) {
            taken.push_back(Subnet::parse(server));
        }
    }
    const std::scoped_lock lock(mutex_);
    for (const auto& [other, subnet] : reserved_) {
        taken.push_back(subnet);
    }
    const Slot slot = free_slot(instance_.name(id), taken);
    reserved_[id] = slot.subnet;
    return slot;
}

void Networks::remove(const std::string& id) {
    {
        const std::scoped_lock lock(mutex_);
        made_.erase(id);
    }
    const Connection connection = connect_libvirt();
    if (const Network network = find_network(connection, instance_.name(id))) {
        checked(virNetworkDestroy(network.get()), "Cannot remove the screen's network");
    }
    // libvirt 9.0 leaves these files behind for each network. Only a server that is root can remove them.
    for (const char* suffix : {"", ".pid"}) {
        std::error_code ignored;
        std::filesystem::remove_all("/run/libvirt/network/" + instance_.name(id) + suffix, ignored);
    }
    firewall_.remove_screen(id);
    const std::scoped_lock lock(mutex_);
    reserved_.erase(id);
}

std::vector<std::string> Networks::ids() const {
    return instance_.ids_among(network_names(connect_libvirt()));
}

}  // namespace screenhost::hypervisor
