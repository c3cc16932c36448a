#pragma once

#include <map>
#include <mutex>
#include <string>

#include "hypervisor/network/firewall.hpp"
#include "hypervisor/network/network_xml.hpp"

namespace screenhost::hypervisor {

/// Makes and removes the screens' networks. Each network lasts as long as its VM runs.
class Networks {
public:
    Networks(Instance instance, const Policy& policy);

    /// Makes a screen's network, or returns the network that this process has made already. The screen gets
    /// no more egress than the policy's ceiling. After a failure, call remove().
    NetworkPlan create(const std::string& id, const Shape& shape);
    /// Applies the ARP and tc filters to the VM's tap device, which exists only once the VM has started.
    void secure_tap(const NetworkPlan& plan) const;
    /// Does nothing if the screen has no network.
    void remove(const std::string& id);
    /// Whether this process has made the screen's network.
    bool has(const std::string& id);
    std::vector<std::string> ids() const;

private:
    Slot reserve_slot(const std::string& id, const std::vector<std::string>& servers);

    Instance instance_;
    Egress ceiling_;
    Firewall firewall_;
    std::mutex mutex_;
    /// The subnet given to each screen. The host's routes show a subnet only once its bridge is up.
    std::map<std::string, Subnet> reserved_;
    std::map<std::string, NetworkPlan> made_;
};

}  // namespace screenhost::hypervisor
