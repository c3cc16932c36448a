#pragma once

#include <memory>
#include <string>
#include <vector>

#include <libvirt/libvirt.h>

#include "common/error.hpp"

// libvirt's handles and errors. Only this folder's .cpp files include it.
namespace screenhost::hypervisor {

struct Release {
    void operator()(virConnect* connection) const { virConnectClose(connection); }
    void operator()(virDomain* domain) const { virDomainFree(domain); }
    void operator()(virNetwork* network) const { virNetworkFree(network); }
    void operator()(virStoragePool* pool) const { virStoragePoolFree(pool); }
    void operator()(virStorageVol* volume) const { virStorageVolFree(volume); }
    void operator()(virStream* stream) const { virStreamFree(stream); }
};

using Connection = std::unique_ptr<virConnect, Release>;
using Domain = std::unique_ptr<virDomain, Release>;
using Network = std::unique_ptr<virNetwork, Release>;
using Pool = std::unique_ptr<virStoragePool, Release>;
using Volume = std::unique_ptr<virStorageVol, Release>;
using Stream = std::unique_ptr<virStream, Release>;

/// A new connection to qemu:///system. A connection serves only five calls at a time and dies with
/// libvirtd, so each piece of work opens its own.
Connection connect_libvirt();

/// "<what>: <libvirt's message>" for the call that just failed on this thread.
Error libvirt_error(const std::string& what);
/// Throws libvirt_error(what) for a negative result.
int checked(int result, const std::string& what);

/// Null if there is none.
Domain find_domain(const Connection& connection, const std::string& name);
Network find_network(const Connection& connection, const std::string& name);

Domain define_domain(const Connection& connection, const std::string& xml);
/// Gives a domain that is about to start the open files for one `fdgroup` of its XML. libvirt keeps them only
/// while the domain's connection lasts.
void hand_over(const Domain& domain, const std::string& group, std::vector<int> files);

/// libvirt's name for a domain's disk, such as "vda". It depends on the disk's bus.
std::string disk_target(const Domain& domain);

/// Removes the logs of a domain that is gone for good, if this user may.
void remove_logs(const std::string& domain);

/// `flags` are virConnectListAllDomainsFlags.
std::vector<std::string> domain_names(const Connection& connection, unsigned flags);
std::vector<std::string> network_names(const Connection& connection);

}  // namespace screenhost::hypervisor
