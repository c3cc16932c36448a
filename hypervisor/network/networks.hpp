#pragma once

#include <map>
#include <mutex>
#include <string>

#include "hypervisor/network/firewall.hpp"
#include "hypervisor/network/network_xml.hpp"

namespace screenhost::hypervisor {

/// The screens' networks, each of which lasts as long as its VM runs.
class Networks {
public:
    Networks(Instance instance, const Policy& policy);

    /// Gives no more than the ceiling, and keeps a network that it has made already. After a failure,
    /// remove() cleans up.
    NetworkPlan create(const std::string& id, const Shape& shape);
    /// For when the VM's tap exists.
    void secure_tap(const NetworkPlan& plan) const;
    /// Does nothing if the screen has no network.
    void remove(const std::string& id);
    /// Whether create() has made it.
    bool has(const std::string& id);
    std::vector<std::string> ids() const;

private:
    Slot reserve_slot(const std::string& id, const std::vector<std::string>& servers);

    Instance instance_;
    Egress ceiling_;
    Firewall firewall_;
    std::mutex mutex_;
    /// A subnet shows among the host's routes only once its bridge is up.
    std::map<std::string, Subnet> reserved_;
    std::map<std::string, NetworkPlan> made_;
};

}  // namespace screenhost::hypervisor
