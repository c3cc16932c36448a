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
    /// Call this once the VM has started, since only then does its tap exist.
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
    /// Subnets are reserved here, since a subnet shows among the host's routes only once its bridge is up.
    std::map<std::string, Subnet> reserved_;
    std::map<std::string, NetworkPlan> made_;
};

}  // namespace screenhost::hypervisor
